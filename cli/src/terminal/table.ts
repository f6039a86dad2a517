import { type Style, terminalWidth } from "./output.ts"

export interface Cell {
  readonly text: string
  readonly style?: Style | undefined
}

export interface Row {
  readonly cells: ReadonlyArray<Cell | string>
  /** Lines beneath the row, which may use its whole width. */
  readonly details?: ReadonlyArray<Cell>
}

const INDENT = "  "
const GAP = "  "
const NARROWEST = 12
/** With no terminal to fit, one long cell should not push every other row's columns apart. */
const WIDEST_PADDING = 48

export const cell = (text: string | undefined, style?: Style): Cell => ({ text: text ?? "", style })

const truncate = (text: string, width: number): string => {
  if (width === Infinity || Bun.stringWidth(text) <= width) return text
  const cut = Bun.sliceAnsi(text, 0, width, "…")
  // A wide character that starts inside the slice is kept whole.
  return Bun.stringWidth(cut) > width ? Bun.sliceAnsi(text, 0, width - 1, "…") : cut
}

const toCell = (value: Cell | string): Cell => (typeof value === "string" ? { text: value } : value)

const singleLine = (text: string): string => text.replace(/[\t\n]/g, " ")

/** Narrows the widest column, again and again, until all fit. The first is favoured, as it names the row. */
const fitWidths = (natural: ReadonlyArray<number>, available: number): Array<number> => {
  const widths = natural.map((width) => Math.min(width, available < Infinity ? available : WIDEST_PADDING))
  const total = (): number => widths.reduce((sum, width) => sum + (width && width + GAP.length), -GAP.length)
  while (total() > available) {
    const weights = widths.map((width, column) =>
      width <= NARROWEST ? 0 : column === 0 ? width * 0.6 : width,
    )
    const heaviest = Math.max(...weights)
    const column = heaviest > 0 ? weights.indexOf(heaviest) : widths.findLastIndex(Boolean)
    widths[column] = heaviest > 0 || column === 0 ? (widths[column] ?? 0) - 1 : 0
  }
  return widths
}

/** Aligned columns, measured as the terminal draws them. Empty columns take no room. */
export const table = (rows: ReadonlyArray<Row>, width: number = terminalWidth()): string => {
  const available = Math.max(1, width - INDENT.length)
  const natural: Array<number> = []
  for (const { cells } of rows) {
    for (const [column, value] of cells.entries()) {
      natural[column] = Math.max(natural[column] ?? 0, Bun.stringWidth(toCell(value).text))
    }
  }
  const widths = fitWidths(natural, available)
  const draw = ({ text, style }: Cell, limit: number, padTo: number): string => {
    const shown = truncate(singleLine(text), limit)
    return (style?.(shown) ?? shown) + " ".repeat(Math.max(0, padTo - Bun.stringWidth(shown)))
  }
  const lines: Array<string> = []
  for (const { cells, details = [] } of rows) {
    let line = ""
    for (const [column, columnWidth] of widths.entries()) {
      const limit = width < Infinity ? columnWidth : Infinity
      if (columnWidth > 0) line += GAP + draw(toCell(cells[column] ?? ""), limit, columnWidth)
    }
    lines.push(line.trimEnd())
    for (const detail of details) lines.push(INDENT + INDENT + draw(detail, available - INDENT.length, 0))
  }
  return lines.join("\n")
}
