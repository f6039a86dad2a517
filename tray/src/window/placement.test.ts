import { expect, test } from "bun:test"
import { placeWindow } from "./placement.ts"

const screen = { size: { width: 1920, height: 1080 }, position: { x: 0, y: 0 }, scaleFactor: 1 }

test("the window is centred on the chosen edge", () => {
  expect(placeWindow(screen, "right")).toEqual({ x: 1500, y: 216, width: 420, height: 648 })
  expect(placeWindow(screen, "left")).toEqual({ x: 0, y: 216, width: 420, height: 648 })
})

test("a dense screen beside another is measured in logical pixels", () => {
  const dense = { size: { width: 3840, height: 2160 }, position: { x: 2000, y: -200 }, scaleFactor: 2 }
  expect(placeWindow(dense, "right")).toEqual({ x: 2500, y: 116, width: 420, height: 648 })
  expect(placeWindow(dense, "left").x).toBe(1000)
})
