import type { Opening } from "@ledge/core/contract.ts"
import { showToast } from "./toast.ts"

export const openTerminal = async (
  asked: Promise<{ readonly value: Opening } | undefined>,
): Promise<void> => {
  showToast({ message: "Opening your terminal…" })
  const { failure, command } = (await asked)?.value ?? {}
  if (failure) showToast({ message: `${failure} Run this instead:`, toCopy: command, isWarning: true })
}
