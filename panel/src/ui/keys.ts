export const MODIFIER: string = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"

export const isTyping = ({ target }: Event): boolean =>
  target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== "checkbox")

/** -1 for Alt-Up and 1 for Alt-Down, which move a row. */
export const moveKey = (event: KeyboardEvent): number =>
  event.altKey && !isTyping(event) ? ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0) : 0
