/** The name that git gives a file of this content. */
export const blobId = (content: Uint8Array, algorithm: "sha1" | "sha256"): string =>
  new Bun.CryptoHasher(algorithm).update(`blob ${content.length}\0`).update(content).digest("hex")
