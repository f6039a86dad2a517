/** A stream's bytes. It stops reading, and throws a RangeError, once there is more than `maxBytes`. */
export const readBytesAtMost = async (
  stream: ReadableStream<Uint8Array>,
  maxBytes: number,
): Promise<Buffer> => {
  const chunks: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > maxBytes) throw new RangeError(`the output is over the limit of ${maxBytes} bytes`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

export const readAtMost = async (stream: ReadableStream<Uint8Array>, maxBytes: number): Promise<string> =>
  (await readBytesAtMost(stream, maxBytes)).toString()
