import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from "node:fs"
import { shortenStrings } from "./shorten-strings.ts"
import type { Cut, Skim } from "./transcript.ts"

const MAX_LINE_BYTES = 64 * 1024 * 1024
/** Left to itself, the engine lets some 200 MB of parsed lines pile up before it frees them. */
const BYTES_PER_COLLECTION = 32 * 1024 * 1024
/** Decoding and parsing a line takes up to five times its size. */
const HUGE_LINE_BYTES = 16 * 1024 * 1024
/** A forced collection also hands memory back to the system, from which it is slow to get again. */
const FORCED_ABOVE_BYTES = 112 * 1024 * 1024
const CHUNK_BYTES = 512 * 1024
const HEAD_BYTES = 640
const LEAST_CUT_BYTES = 2048
const NEWLINE = 0x0a
const CLOSING_BRACE = 0x7d

/** How far a file has been read, and what could not be. */
export interface Cursor {
  offset: number
  lines: number
  badLines: number
  longLines: number
}

export interface RowSink {
  readonly skim?: (head: string) => Skim
  /** In a very long line, each long string may lose its middle. */
  readonly needsOnlyEnds?: boolean
  readonly read: (row: unknown) => void
}

export const startCursor = (): Cursor => ({ offset: 0, lines: 0, badLines: 0, longLines: 0 })

export const isDocument = (path: string): boolean => path.endsWith(".json")
const isCompressed = (path: string): boolean => path.endsWith(".zst")
/** Whether reading can go on from a cursor's offset. */
export const isResumable = (path: string): boolean => !isDocument(path) && !isCompressed(path)

const spareBuffers: Array<Buffer> = []
const spareLines: Array<Buffer> = []

let uncollected = 0

export const collectAfter = (bytes: number): void => {
  uncollected += bytes
  if (uncollected < BYTES_PER_COLLECTION) return
  uncollected = 0
  Bun.gc(process.memoryUsage.rss() > FORCED_ABOVE_BYTES)
}

/** The buffer is reused, so a chunk is good only until the next. */
function* plainChunks(path: string, offset: number): Generator<Buffer> {
  const file = openSync(path, "r")
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(CHUNK_BYTES)
  try {
    for (let position = offset; ; ) {
      const length = readSync(file, buffer, 0, CHUNK_BYTES, position)
      if (length === 0) return
      position += length
      yield buffer.subarray(0, length)
    }
  } finally {
    spareBuffers.push(buffer)
    closeSync(file)
  }
}

const compressedChunks = (path: string): AsyncIterable<Buffer> => {
  // Loaded here, as few people have such a file and every command would pay for these modules.
  const { createZstdDecompress } = process.getBuiltinModule("node:zlib")
  const { pipeline } = process.getBuiltinModule("node:stream")
  return pipeline(createReadStream(path), createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {})
}

const parse = (text: string): unknown => JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text)

const parseUpTo = (line: Buffer, { before, closing }: Cut): unknown => {
  const end = line.indexOf(before)
  try {
    return end < 0 ? undefined : JSON.parse(line.toString("utf8", 0, end) + closing)
  } catch {
    // The property was at another depth, so the whole line is needed after all.
    return undefined
  }
}

const readLine = (bytes: Buffer, start: number, lineEnd: number, sink: RowSink, cursor: Cursor): void => {
  const isHuge = sink.needsOnlyEnds && lineEnd - start > HUGE_LINE_BYTES
  const end = isHuge ? start + shortenStrings(bytes.subarray(start, lineEnd)) : lineEnd
  const isLong = end - start > HEAD_BYTES && bytes[end - 1] === CLOSING_BRACE
  const skim = isLong ? sink.skim?.(bytes.toString("latin1", start, start + HEAD_BYTES)) : undefined
  cursor.lines++
  if (skim === "skip") return
  try {
    const row =
      skim && end - start > LEAST_CUT_BYTES ? parseUpTo(bytes.subarray(start, end), skim) : undefined
    sink.read(row ?? parse(bytes.toString("utf8", start, end)))
  } catch {
    if (bytes.toString("utf8", start, end).trim() === "") cursor.lines--
    else cursor.badLines++
  }
}

const isWholeRow = (bytes: Buffer): boolean => {
  try {
    return typeof parse(bytes.toString()) === "object"
  } catch {
    return false
  }
}

const readDocument = (path: string, sink: RowSink, cursor: Cursor): void => {
  const { size } = statSync(path)
  if (size > MAX_LINE_BYTES) cursor.longLines++
  else readLine(readFileSync(path), 0, size, sink, cursor)
  cursor.offset = size
}

/**
 * Gives the sink each row from the cursor on, and yields whenever the cursor is fit to be saved.
 * A last line that is still being written is left for next time.
 */
export async function* readRows(path: string, sink: RowSink, cursor: Cursor): AsyncGenerator<void> {
  if (isDocument(path)) return readDocument(path, sink, cursor)
  let carried = spareLines.pop() ?? Buffer.alloc(0)
  let unfinished = 0
  const carry = (bytes: Buffer): void => {
    // Only the part that is written to takes up memory, but asking for it starts a collection.
    if (bytes.length > 0 && carried.length === 0) carried = Buffer.allocUnsafeSlow(MAX_LINE_BYTES)
    if (unfinished + bytes.length <= MAX_LINE_BYTES) bytes.copy(carried, unfinished)
    unfinished += bytes.length
  }
  try {
    for await (const chunk of isCompressed(path)
      ? compressedChunks(path)
      : plainChunks(path, cursor.offset)) {
      let start = 0
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const length = unfinished + end - start
        if (length > MAX_LINE_BYTES) cursor.longLines++
        else if (unfinished === 0) readLine(chunk, start, end, sink, cursor)
        else {
          carry(chunk.subarray(0, end))
          readLine(carried, 0, length, sink, cursor)
        }
        cursor.offset += length + 1
        unfinished = 0
        start = end + 1
      }
      carry(chunk.subarray(start))
      collectAfter(chunk.length)
      yield
    }
    if (unfinished === 0 || unfinished > MAX_LINE_BYTES || !isWholeRow(carried.subarray(0, unfinished)))
      return
    readLine(carried, 0, unfinished, sink, cursor)
    cursor.offset += unfinished
  } finally {
    spareLines.push(carried)
  }
}
