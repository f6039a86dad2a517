import { AGENT_NAMES } from "@ledge/core/agents/agent.ts"
import type { PanelSetting } from "@ledge/core/contract.ts"
import { For, type JSX, Show } from "solid-js"
import { createLive, shortPath } from "../state/desk.ts"
import { act } from "../state/toast.ts"
import { Checkbox, Section, ViewHeader, Warning } from "../ui/parts.tsx"
import { Segments } from "../ui/Segments.tsx"
import { Connectors } from "./Outside.tsx"
import { SummariserStatus } from "./SummariserStatus.tsx"

interface Props<Value> {
  readonly name: PanelSetting
  readonly label: string
  readonly value: Value
}

const save = (name: PanelSetting, value: string | number | boolean | Array<string>): Promise<unknown> =>
  act("setSetting", { name, value }, "Saved")

const Choice = (props: Props<string> & { readonly options: ReadonlyArray<string> }): JSX.Element => (
  <div class="setting">
    <span>{props.label}</span>
    <Segments
      label={props.label}
      options={props.options}
      value={props.value}
      onPick={(option) => save(props.name, option)}
    />
  </div>
)

const Switch = (props: {
  readonly label: string
  readonly isOn: boolean
  readonly onSet: (isOn: boolean) => Promise<unknown>
}): JSX.Element => (
  <div class="setting">
    <span>{props.label}</span>
    <Checkbox label={props.label} done={props.isOn} onSet={props.onSet} />
  </div>
)

const PRIVACY_SWITCHES = [
  ["redactSecrets", "Redact secrets"],
  ["redactEmails", "Redact email addresses"],
  ["capturePrompts", "Keep the text of conversations"],
] as const

const Amount = (props: Props<number>): JSX.Element => (
  <label class="setting">
    <span>{props.label}</span>
    <input
      class="input"
      type="number"
      min="0"
      value={props.value}
      onChange={async ({ target }) => {
        if (!(await save(props.name, target.valueAsNumber))) target.valueAsNumber = props.value
      }}
    />
  </label>
)

const Lines = (props: Props<ReadonlyArray<string>>): JSX.Element => (
  <label class="setting stacked">
    <span>{props.label}</span>
    <textarea
      class="input"
      rows={Math.max(2, props.value.length + 1)}
      spellcheck={false}
      value={props.value.join("\n")}
      onChange={({ target }) =>
        save(
          props.name,
          target.value
            .split("\n")
            .map((line) => line.trim())
            .filter(Boolean),
        )
      }
    />
  </label>
)

export const Settings = (): JSX.Element => {
  const settings = createLive("settings", () => ({}))
  return (
    <>
      <ViewHeader title="Settings" />
      <Warning text={settings.error} />
      <Show when={settings.value}>
        {(current) => (
          <>
            <Section title="Appearance">
              <Choice
                name="ui.theme"
                label="Theme"
                options={["system", "light", "dark"]}
                value={current().ui.theme}
              />
              <Choice
                name="ui.edge"
                label="Screen edge"
                options={["left", "right"]}
                value={current().ui.edge}
              />
              <Amount
                name="ui.notifyAfterMinutes"
                label="Minutes before a waiting agent notifies you, or 0"
                value={current().ui.notifyAfterMinutes}
              />
            </Section>
            <Section title="Pending work">
              <Lines name="roots" label="Folders that hold your code, one a line" value={current().roots} />
              <Lines name="scan.ignore" label="Folder names to skip" value={current().scan.ignore} />
              <Amount name="scan.maxDepth" label="Levels to search" value={current().scan.maxDepth} />
              <Amount
                name="scan.intervalMinutes"
                label="Minutes between scans"
                value={current().scan.intervalMinutes}
              />
              <Amount
                name="scan.staleDays"
                label="Days until work is folded as older"
                value={current().scan.staleDays}
              />
            </Section>
            <Section title="History">
              <For each={AGENT_NAMES}>
                {(agent) => (
                  <Switch
                    label={`Keep up with ${agent}`}
                    isOn={current().history.agents.includes(agent)}
                    onSet={(isOn) =>
                      save(
                        "history.agents",
                        AGENT_NAMES.filter((name) =>
                          name === agent ? isOn : current().history.agents.includes(name),
                        ),
                      )
                    }
                  />
                )}
              </For>
            </Section>
            <SummariserStatus />
            <Connectors />
            <Section title="Privacy">
              <For each={PRIVACY_SWITCHES}>
                {([name, label]) => (
                  <Switch
                    label={label}
                    isOn={current().privacy[name]}
                    onSet={(isOn) => save(`privacy.${name}`, isOn)}
                  />
                )}
              </For>
              <Lines
                name="privacy.exclude"
                label="Folders whose sessions are never read, one a line"
                value={current().privacy.exclude}
              />
              <p class="hint">
                These hold for what is read from now on. <code>ledge sync --force</code> reads everything
                again, and <code>ledge forget</code> removes sessions.
              </p>
            </Section>
            <p class="hint">
              Settings that name a program, such as <code>terminal</code> and <code>claude.command</code>, are
              edited in <code>{shortPath(current().file)}</code>.
            </p>
          </>
        )}
      </Show>
    </>
  )
}
