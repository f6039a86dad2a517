export const SNAPSHOT_DEFAULTS = { keepDays: 14, maxMegabytes: 2000, maxFileMegabytes: 5 } as const
