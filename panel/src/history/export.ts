import type { ExportFormat } from "@ledge/core/export/formats.ts"
import { ask } from "../state/prompt.ts"
import { act, showToast } from "../state/toast.ts"

const save = async (id: string, format: ExportFormat): Promise<void> => {
  showToast({ message: "Exporting…" })
  const done = await act("export", { id, format })
  if (!done) return
  const { file, notes } = done.value
  showToast({
    message: ["Saved in Downloads.", ...notes].join(" "),
    toCopy: file,
    isWarning: notes.length > 0,
  })
}

export const askToExport = (id: string): void =>
  ask({
    label: "Export this session to your Downloads folder",
    choices: () => [
      {
        label: "ATIF trajectory",
        icon: "down",
        detail: "JSON, for other tools",
        run: () => save(id, "atif"),
      },
      { label: "Markdown", icon: "note", detail: "To read", run: () => save(id, "md") },
    ],
  })
