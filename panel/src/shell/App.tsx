import { createEffect, createMemo, For, type JSX, onMount, Show } from "solid-js"
import { Dynamic } from "solid-js/web"
import { connect, connection, desk, isLoaded } from "../state/desk.ts"
import { prompt } from "../state/prompt.ts"
import { hrefOf, route } from "../state/route.ts"
import { showToast, toast, undo } from "../state/toast.ts"
import { SharePreview } from "../team/Share.tsx"
import { Icon, IconButton } from "../ui/Icon.tsx"
import { MODIFIER } from "../ui/keys.ts"
import { Copyable, Warning } from "../ui/parts.tsx"
import { askForTask, openPalette } from "./commands.ts"
import { keepRowFocus, onKeyDown } from "./keyboard.ts"
import { Palette } from "./Palette.tsx"
import { Shortcuts } from "./Shortcuts.tsx"
import { currentView, VIEWS, type View } from "./views.ts"

const CONNECTION_NOTICES: Readonly<Record<string, string>> = {
  lost: "Ledge is not running. This page will catch up when it is back.",
  refused: "This page has no access. Open it with `ledge panel` or from the tray.",
}

const Links = (props: { readonly views: ReadonlyArray<View> }): JSX.Element => (
  <For each={props.views}>
    {(view) => (
      <a
        class="nav-link"
        href={hrefOf(view.name)}
        title={view.title}
        aria-current={currentView() === view ? "page" : undefined}
      >
        <Icon name={view.icon} />
        <span class="nav-title">{view.title}</span>
        <span class="nav-count">{view.count?.() || ""}</span>
      </a>
    )}
  </For>
)

const Toasts = (): JSX.Element => (
  <div class="toasts" role="status">
    <Show when={toast()} keyed>
      {({ message, canUndo, isWarning, toCopy }) => (
        <div class="toast">
          <p>{message}</p>
          <Show when={canUndo}>
            <button type="button" class="button" onClick={() => undo()}>
              Undo
            </button>
          </Show>
          <Show when={isWarning}>
            <IconButton icon="close" label="Close" onClick={() => showToast(undefined)} />
          </Show>
          <Show when={toCopy}>{(text) => <Copyable text={text()} />}</Show>
        </div>
      )}
    </Show>
  </div>
)

export const App = (): JSX.Element => {
  const view = createMemo(currentView)
  const item = createMemo(() => view().detail && route().item)
  const isSplit = (): boolean => item() !== undefined || !(view().isWide ?? !view().detail)
  onMount(() => {
    connect()
    keepRowFocus()
    document.addEventListener("keydown", onKeyDown)
  })
  createEffect(() => {
    document.documentElement.dataset.theme = desk.theme
  })

  return (
    <div
      class="app"
      classList={{
        "has-detail": item() !== undefined,
        "is-busy":
          (desk.isScanning || desk.history.isSyncing || desk.teams.isSyncing) && connection() !== "lost",
      }}
    >
      <nav class="tabs" aria-label="Daily views">
        <Links views={VIEWS.filter(({ isDaily }) => isDaily)} />
      </nav>
      <main>
        <Warning text={CONNECTION_NOTICES[connection()]} />
        <Show when={isLoaded()}>
          <div class="panes">
            <div class="list" classList={{ alone: !isSplit() }}>
              <Dynamic component={view().list} />
            </div>
            <Show
              when={item()}
              keyed
              fallback={
                <Show when={isSplit()}>
                  <Shortcuts />
                </Show>
              }
            >
              {(id) => <Dynamic component={view().detail} id={id} />}
            </Show>
          </div>
        </Show>
      </main>
      <nav class="foot" aria-label="Search and other views">
        <button type="button" class="search" onClick={openPalette}>
          <Icon name="search" />
          Search
          <kbd>{MODIFIER} K</kbd>
        </button>
        <button type="button" class="nav-link new-task" title="New task" onClick={askForTask}>
          <Icon name="plus" />
          <span class="nav-title">New task</span>
          <kbd>N</kbd>
        </button>
        <Links views={VIEWS.filter(({ isDaily }) => !isDaily)} />
      </nav>
      <Toasts />
      <SharePreview />
      <Show when={prompt()} keyed>
        {(current) => <Palette prompt={current} />}
      </Show>
    </div>
  )
}
