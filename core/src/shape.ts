// Checks for Ledge's own files that a hook reads. Schema takes longer to load than the hook has to spare.

export type Shape<A> = (value: unknown) => value is A
export type TypeOf<S> = S extends Shape<infer A> ? A : never

type Shapes = Readonly<Record<string, Shape<unknown>>>
type OptionalNames<S> = { [Name in keyof S]: undefined extends TypeOf<S[Name]> ? Name : never }[keyof S]
export type FieldsOf<S> = { readonly [Name in Exclude<keyof S, OptionalNames<S>>]: TypeOf<S[Name]> } & {
  readonly [Name in OptionalNames<S>]?: TypeOf<S[Name]>
}

export const text = (value: unknown): value is string => typeof value === "string"
export const flag = (value: unknown): value is boolean => typeof value === "boolean"
export const number = (value: unknown): value is number => Number.isFinite(value)
export const firstVersion = (value: unknown): value is 1 => value === 1
export const record = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null

export const maybe =
  <A>(shape: Shape<A>): Shape<A | undefined> =>
  (value): value is A | undefined =>
    value === undefined || shape(value)

export const list =
  <A>(item: Shape<A>): Shape<ReadonlyArray<A>> =>
  (value): value is ReadonlyArray<A> =>
    Array.isArray(value) && value.every(item)

export const struct =
  <S extends Shapes>(shapes: S): Shape<FieldsOf<S>> =>
  (value): value is FieldsOf<S> =>
    record(value) && Object.entries(shapes).every(([name, shape]) => shape(value[name]))

/** One field of the wrong type, as a hand edit may leave, costs only itself. Fields with no shape are kept. */
export const soundFields = <S extends Shapes>(shapes: S, stored: object): Partial<FieldsOf<S>> =>
  Object.fromEntries(
    Object.entries(stored).filter(([name, value]) => !Object.hasOwn(shapes, name) || shapes[name]?.(value)),
  ) as Partial<FieldsOf<S>>
