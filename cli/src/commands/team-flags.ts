export const LABEL_FLAGS = {
  tag: { value: "tag", repeats: true, help: "a tag for a shared task; repeat it for more" },
  category: { value: "name", help: "a shared task's category" },
} as const

export const TO_FLAG = { to: { value: "team", help: "which team, if this folder does not say" } } as const
