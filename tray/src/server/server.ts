import { Home } from "@ledge/core/config/home.ts"
import { type Envelope, type RequestName, Requests } from "@ledge/core/contract.ts"
import { attempt, type LedgeError, type Outcome, Refused } from "@ledge/core/errors.ts"
import { MAX_FILE_BYTES } from "@ledge/core/files.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { errorCode, messageOf } from "@ledge/core/thrown.ts"
import type { Server } from "bun"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { LiveDesk } from "../live-desk.ts"
import { hasToken, isFromOwnPage, loadAccess, originOf, saveAccess, securityHeaders } from "./access.ts"
import { handlers, type PanelServices } from "./handlers.ts"
import { loadPage } from "./page.ts"
import { pushOf } from "./push.ts"

export interface PanelServer {
  readonly port: number
  /** With the token in its fragment, which a browser never sends anywhere. */
  readonly url: string
}

export interface ServerOptions {
  readonly port?: number | undefined
  /** What another `ledge app` may ask of this one, by POST to /app/<name>. */
  readonly controls?: ReadonlyMap<string, () => void>
}

const TOPIC = "desk"

const STATUSES: Readonly<Record<LedgeError["_tag"], number>> = {
  Refused: 400,
  NotFound: 404,
  Unreadable: 422,
  SystemFailure: 500,
}

const reply = (body: Envelope<unknown>, status = 200): Response => Response.json(body, { status })

const answer = (name: RequestName, body: string): Effect.Effect<Response, never, PanelServices> => {
  const handle = handlers[name] as (request: unknown) => Outcome<unknown, PanelServices>
  return Schema.decodeEffect(Schema.fromJsonString(Requests[name] as Schema.Codec<unknown>))(body).pipe(
    Effect.mapError(({ message }) => new Refused({ message })),
    Effect.flatMap(handle),
    Effect.provideService(Author, { name: "panel" }),
    Effect.match({
      onSuccess: (value) => reply({ value: value ?? null }),
      onFailure: ({ _tag, message }) => reply({ error: message }, STATUSES[_tag]),
    }),
    Effect.catchDefect((bug) =>
      Effect.succeed(reply({ error: `Ledge hit a fault of its own: ${messageOf(bug)}` }, 500)),
    ),
  )
}

export const servePanel: (options: ServerOptions) => Outcome<PanelServer, PanelServices | Scope.Scope> =
  Effect.fnUntraced(function* ({ port: wantedPort, controls }) {
    const [paths, desk, page] = [yield* Home, yield* LiveDesk, yield* loadPage]
    const access = yield* attempt(() => loadAccess(paths.panel))
    const run = Effect.runPromiseWith(yield* Effect.context<PanelServices>())

    const route = async (request: Request, server: Server<undefined>): Promise<Response | undefined> => {
      if (!isFromOwnPage(request, server.port ?? 0))
        return reply({ error: "This request came from another site." }, 403)
      const path = new URL(request.url).pathname.replace(/^\/$/, "/index.html")
      const file = page[path]
      if (file !== undefined) return new Response(file, { headers: { "content-type": Bun.file(path).type } })
      if (!hasToken(request, access.token))
        return reply({ error: "Open the panel with `ledge panel` or from the tray." }, 401)
      if (path === "/api/changes" && server.upgrade(request)) return undefined

      const [, area, name = ""] = request.method === "POST" ? path.split("/") : []
      if (area === "api" && Object.hasOwn(Requests, name))
        return run(answer(name as RequestName, await request.text()))
      const control = area === "app" ? controls?.get(name) : undefined
      if (control) setTimeout(control)
      return control ? reply({ value: null }) : reply({ error: "There is no such route." }, 404)
    }

    const listen = (port: number): Server<undefined> =>
      Bun.serve({
        hostname: "127.0.0.1",
        port,
        development: false,
        // Without this, a second server could bind the same port and take half of the requests.
        reusePort: false,
        idleTimeout: 0,
        maxRequestBodySize: 4 * MAX_FILE_BYTES,
        fetch: async (request, server) => {
          const response = await route(request, server)
          for (const [name, value] of Object.entries(securityHeaders(server.port ?? 0)))
            response?.headers.set(name, value)
          return response
        },
        websocket: {
          backpressureLimit: 64 * 1024 * 1024,
          closeOnBackpressureLimit: true,
          open: (socket) => {
            socket.subscribe(TOPIC)
            socket.send(JSON.stringify(pushOf(desk.current())))
          },
          message: () => {},
        },
      })

    const start = (): Server<undefined> => {
      try {
        return listen(wantedPort ?? access.port ?? 0)
      } catch (error) {
        if (errorCode(error) !== "EADDRINUSE") throw error
        if (wantedPort === undefined) return listen(0)
        throw new Refused({ message: `Port ${wantedPort} is in use. Pick another, or leave --port out.` })
      }
    }

    const server = yield* Effect.acquireRelease(attempt(start), (open) =>
      Effect.sync(() => void open.stop(true)),
    )
    const port = server.port ?? 0
    if (wantedPort === undefined && port !== access.port)
      yield* attempt(() => saveAccess(paths.panel, { ...access, port }))
    let known = desk.current().tasks
    const stop = desk.subscribe((view) => {
      if (server.subscriberCount(TOPIC) > 0) server.publish(TOPIC, JSON.stringify(pushOf(view, known)))
      known = view.tasks
    })
    yield* Effect.addFinalizer(() => Effect.sync(stop))
    return { port, url: `${originOf(port)}/#token=${access.token}` }
  })
