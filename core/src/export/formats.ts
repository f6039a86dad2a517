export const EXPORT_FORMATS = ["atif", "md"] as const

export type ExportFormat = (typeof EXPORT_FORMATS)[number]
