import { basename, dirname } from "node:path"
import { absolutePath } from "@ledge/core/config/locations.ts"
import { readText, statIfPresent } from "@ledge/core/files.ts"
import { readBytesAtMost } from "@ledge/core/streams.ts"
import { errorCode, ifPossible, messageOf } from "@ledge/core/thrown.ts"

// A calendar's address is its password, and a mistyped one looks like a path. So no message here repeats an
// argument, or a system error's text, which would hold it.

const MAX_MEGABYTES = 50
/** Under the runner's default time-out, so that one slow server does not cost the other calendars. */
const FETCH_SECONDS = 12

export interface Feed {
  readonly name: string
  readonly address?: string
  readonly load: () => Promise<Buffer>
}

const SCHEME = /^(?:https?|webcals?):\/\//i

const explain = (error: unknown, advice: string): Error => {
  if (error instanceof RangeError)
    return new Error(`it is over the limit of ${MAX_MEGABYTES} MB. Export a shorter range of dates.`)
  if (error instanceof Error && error.name === "TimeoutError")
    return new Error(`the server took more than ${FETCH_SECONDS} seconds. Try again later.`)
  return new Error(`${advice} (${errorCode(error) ?? "no cause given"}).`)
}

const readAll = (stream: ReadableStream<Uint8Array>): Promise<Buffer> =>
  readBytesAtMost(stream, MAX_MEGABYTES * 2 ** 20)

const download = async (address: string): Promise<Buffer> => {
  const url = URL.parse(address.replace(/^webcals?:/i, "https:"))
  if (url === null)
    throw new Error("its address is not a valid URL. Copy it again from your calendar's settings.")
  const fail = (error: unknown): never => {
    throw explain(error, "the connection failed. Check the network and the address")
  }
  const { ok, status, body } = await fetch(url, { signal: AbortSignal.timeout(FETCH_SECONDS * 1000) }).catch(
    fail,
  )
  if (ok) return readAll(body ?? new Blob().stream()).catch(fail)
  const advice =
    status >= 500 || status === 429
      ? "Try again later."
      : "The address may have been reset; copy it again from your calendar's settings."
  throw new Error(`the server answered HTTP ${status}. ${advice}`)
}

const isFile = (path: string): boolean => ifPossible(() => statIfPresent(path)?.isFile()) ?? false

const broken = (name: string, cause: string): Feed => ({ name, load: () => Promise.reject(new Error(cause)) })

const feedAt = (entry: string, name: string, folder: string): Feed => {
  if (SCHEME.test(entry)) return { name, address: entry, load: () => download(entry) }
  const path = absolutePath(entry, folder)
  if (!isFile(path))
    return broken(
      name,
      "there is no such file. Give a path, or an address that starts with https:// or webcal://.",
    )
  const load = (): Promise<Buffer> =>
    readAll(Bun.file(path).stream()).catch((error: unknown) => {
      throw explain(error, "the file would not open. Check its permissions")
    })
  return { name: `${name} (${basename(path)})`, load }
}

const listedFeeds = (list: string, name: string, origin: string, folder: string): Array<Feed> => {
  const feeds = list.split("\n").flatMap((line, index) => {
    const entry = line.trim()
    return entry === "" || entry.startsWith("#")
      ? []
      : feedAt(entry, `${name} (${origin}, line ${index + 1})`, folder)
  })
  return feeds.length > 0
    ? feeds
    : [broken(name, `${origin} is empty or not set. Put the calendar's address in it.`)]
}

/** An argument is a path, a URL, `env:NAME` or `@file`. The last two hold paths or URLs, one a line. */
export const feedsOf = (argument: string, position: number): Array<Feed> => {
  const name = `Calendar ${position}`
  if (argument.startsWith("env:")) {
    const variable = argument.slice("env:".length)
    if (!/^\w+$/.test(variable)) return [broken(name, "env: takes a variable's name, without a $.")]
    return listedFeeds(process.env[variable] ?? "", name, `$${variable}`, ".")
  }
  if (!argument.startsWith("@")) return [feedAt(argument, name, ".")]
  const file = absolutePath(argument.slice(1), ".")
  if (!isFile(file))
    return [broken(name, "there is no such file after the @. It should hold the calendar's address.")]
  try {
    return listedFeeds(readText(file) ?? "", name, basename(file), dirname(file))
  } catch (error) {
    return [broken(name, messageOf(error))]
  }
}

/** Some feeds quote their own address, in an event's link or description. */
export const withoutAddresses = (text: string, feeds: ReadonlyArray<Feed>): string => {
  const secrets = feeds.flatMap(({ address }) => {
    const url = URL.parse(address?.replace(SCHEME, "https://") ?? "")
    return url
      ? RegExp.escape(url.host + url.pathname) + (url.search && `\\?${querySpellings(url.search)}`)
      : []
  })
  if (secrets.length === 0) return text
  return text.replace(
    new RegExp(`(?:(?:https?|webcals?)://(?:[^\\s/@]+@)?)?(?:${secrets.join("|")})`, "gi"),
    "(private)",
  )
}

/** In a description the query may be escaped as iCalendar text or as HTML. */
const querySpellings = (search: string): string =>
  [...search.slice(1)]
    .map((character) => (character === "&" ? "&(?:amp\\\\?;)?" : `\\\\?${RegExp.escape(character)}`))
    .join("")
