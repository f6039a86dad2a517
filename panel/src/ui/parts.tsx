import { createSignal, createUniqueId, type JSX, Show, useContext } from "solid-js"
import { Icon, IconButton, type IconName } from "./Icon.tsx"
import { ReadOnly } from "./read-only.ts"

export const Section = (props: {
  readonly title: string
  readonly icon?: IconName
  readonly aside?: JSX.Element
  readonly children: JSX.Element
}): JSX.Element => {
  const id = createUniqueId()
  return (
    <section class="section" classList={{ division: "icon" in props }} aria-labelledby={id}>
      <header>
        <h2 id={id}>
          <Show when={props.icon}>{(name) => <Icon name={name()} />}</Show>
          {props.title}
        </h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  )
}

/** The title bar of a view. A narrow window shows only its controls, since the tabs already name the view. */
export const ViewHeader = (props: {
  readonly title: string
  readonly children?: JSX.Element
}): JSX.Element => (
  <header class="view-header">
    <h1>{props.title}</h1>
    {props.children}
  </header>
)

export const Empty = (props: {
  readonly icon: IconName
  readonly title: string
  readonly children: JSX.Element
}): JSX.Element => (
  <div class="empty">
    <Icon name={props.icon} />
    <p class="empty-title">{props.title}</p>
    <p>{props.children}</p>
  </div>
)

export const Warning = (props: { readonly text: string | undefined }): JSX.Element => (
  <Show when={props.text}>
    <p class="warning" role="alert">
      <Icon name="warning" />
      <span>{props.text}</span>
    </p>
  </Show>
)

/** Shows the file's state, not the click's: it goes back when the change is refused. */
export const Checkbox = (props: {
  readonly label: string
  readonly done: boolean
  readonly onSet: (done: boolean) => Promise<unknown>
}): JSX.Element => (
  <input
    type="checkbox"
    class="checkbox"
    data-row={props.label}
    aria-label={props.label}
    checked={props.done}
    disabled={useContext(ReadOnly)()}
    onChange={async ({ currentTarget: box }) => {
      if (!(await props.onSet(box.checked))) box.checked = props.done
    }}
  />
)

export const CopyButton = (props: { readonly label: string; readonly text: string }): JSX.Element => {
  const [isCopied, setCopied] = createSignal(false)
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(props.text)
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  return (
    <IconButton
      icon={isCopied() ? "check" : "copy"}
      label={isCopied() ? "Copied" : props.label}
      onClick={copy}
    />
  )
}

export const Copyable = (props: { readonly text: string }): JSX.Element => (
  <div class="copyable">
    <code>{props.text}</code>
    <CopyButton label="Copy" text={props.text} />
  </div>
)

const DAY = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  timeZone: "UTC",
})
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" })

/** `Tue 3 Mar`, in the reader's own language. A heading in a file can name a day that never was. */
export const formatDay = (day: string): string =>
  Number.isNaN(Date.parse(day)) ? day : DAY.format(new Date(day))

/** As `formatDay`, but with the year when that is not this one. */
export const formatPastDay = (day: string, today: string): string =>
  day.slice(0, 4) === today.slice(0, 4) ? formatDay(day) : formatDays([day])

/** `2 – 8 Mar 2026`. */
export const formatDays = (days: ReadonlyArray<string>): string =>
  DATE.formatRange(new Date(days[0] ?? ""), new Date(days.at(-1) ?? ""))
