/** A small seeded generator, so that made-up data is the same in every run. */
export const seeded = (seed: number) => {
  let draws = 0
  const next = () => Bun.hash.xxHash32(String(draws++), seed) / 2 ** 32
  const below = (limit: number) => Math.floor(next() * limit)
  const pick = <A>(items: readonly A[]) => items[below(items.length)] as A
  const words = (count: number) => Array.from({ length: count }, () => pick(WORDS)).join(" ")
  return { below, pick, words, chance: (probability: number) => next() < probability }
}

const WORDS =
  `retry webhook queue backoff cache index login token refresh migrate schema invoice export billing search
  ranking timeout flaky deploy rollback metrics alert worker upload thumbnail parser config locale session cookie
  the a of for when after before because with without should fails passes slow large empty first every`.split(
    /\s+/,
  )

/** `LEDGE_SOAK=1` runs the random tests at full length. */
export const IS_SOAK = process.env.LEDGE_SOAK === "1"
