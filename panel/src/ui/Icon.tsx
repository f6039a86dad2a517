import type { JSX } from "solid-js"

const CIRCLE = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z"

const PATHS = {
  current: `${CIRCLE}M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z`,
  backlog: "M2 9.5 3.8 3.5h8.4L14 9.5v3.5H2zM2 9.5h3.5l1 1.5h3l1-1.5H14",
  branch:
    "M4.5 2.5v7M4.5 9.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM11.5 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM11.5 7c0 3-2 4.5-5 4.5",
  calendar: "M2.5 3.5h11v10h-11zM2.5 6.5h11M5.5 2v2.5M10.5 2v2.5",
  done: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.7`,
  settings: "M2 5h6M12 5h2M2 11h2M8 11h6M10 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM6 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5 14 14",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8 1.5v1.3M8 13.2v1.3M1.5 8h1.3M13.2 8h1.3M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
  history: `${CIRCLE}M8 4.8V8l2.2 1.5`,
  chart: "M3.5 13.5v-5M8 13.5v-11M12.5 13.5v-8",
  flag: "M3.5 14V2.5h9l-2 3 2 3h-9",
  team: "M6 3a2.3 2.3 0 1 0 0 4.6A2.3 2.3 0 0 0 6 3zM1.8 13.2a4.2 3.6 0 0 1 8.4 0M10.5 3.2a2.3 2.3 0 0 1 0 4.2M12 10a3.6 3.6 0 0 1 2.3 3.2",
  person: "M8 2.7a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2zM3.2 13.5a4.8 3.7 0 0 1 9.6 0",
  plus: "M8 3v10M3 8h10",
  check: "M3.5 8.5l3 3 6-7",
  close: "M4 4l8 8M12 4l-8 8",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  terminal: "M2 3h12v10H2zM4.8 6.2 6.8 8l-2 1.8M8.5 10h2.7",
  more: "M3 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1zM8 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1zM13 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1z",
  edit: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8z",
  note: "M3.5 2h9v12h-9zM6 5.5h4M6 8h4M6 10.5h2",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H7",
  refresh: "M13.2 6.5A5.4 5.4 0 1 0 13 10M13.5 2.5v4h-4",
  warning: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
  folder: "M2 3.5h4.2l1.3 1.8H14v7.2H2z",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
} as const

export type IconName = keyof typeof PATHS

export const Icon = (props: { readonly name: IconName }): JSX.Element => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[props.name]} />
  </svg>
)

export const IconButton = (props: {
  readonly icon: IconName
  readonly label: string
  readonly onClick: () => unknown
}): JSX.Element => (
  <button
    type="button"
    class="icon-button"
    aria-label={props.label}
    title={props.label}
    onClick={() => props.onClick()}
  >
    <Icon name={props.icon} />
  </button>
)
