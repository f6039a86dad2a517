import { render } from "solid-js/web"
import { App } from "./shell/App.tsx"
import "./styles/theme.css"
import "./styles/controls.css"
import "./styles/shell.css"
import "./styles/lists.css"
import "./styles/detail.css"
import "./styles/overlays.css"
import "./styles/history.css"
import "./styles/changes.css"
import "./styles/needs.css"
import "./styles/stats.css"

render(() => <App />, document.body)
