import { closeSync, openSync, readSync } from "node:fs"

/** At most `length` bytes of a file that is too large to read whole. */
export const readBytesAt = (file: string, position: number, length: number): Buffer => {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.alloc(length)]
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position))
  } finally {
    closeSync(descriptor)
  }
}
