/** A stream's text. It stops reading, and throws, once there is more than `maxBytes`. */
export const readAtMost = async (stream: ReadableStream<Uint8Array>, maxBytes: number): Promise<string> => {
  const chunks: Array<Uint8Array> = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > maxBytes) throw new Error(`the output is over the limit of ${maxBytes} bytes`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString()
}
