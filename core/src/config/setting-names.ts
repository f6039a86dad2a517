import * as Predicate from "effect/Predicate"

export type JsonObject = Readonly<Record<string, unknown>>

export const valueAt = (object: JsonObject, path: ReadonlyArray<string>): unknown =>
  path.reduce<unknown>(
    (value, key) => (Predicate.isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    object,
  )

/** Dotted names of every leaf, such as `scan.maxDepth`. */
export const settingNames = (object: JsonObject): Array<string> =>
  Object.entries(object).flatMap(([key, value]) =>
    Predicate.isObject(value) ? settingNames(value).map((name) => `${key}.${name}`) : [key],
  )
