import { afterAll } from "bun:test"
import { removeScratch } from "./sandbox.ts"

afterAll(removeScratch)
