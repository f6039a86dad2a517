import { nextLongName } from "./scan.ts"
import { anyOf, type Finder, finderOf, type Span, searchFrom } from "./spans.ts"
import { looksGenerated } from "./values.ts"

/** Lengths are open-ended, since providers lengthen their tokens and people paste parts of them. */
const TOKENS = {
  "Anthropic, OpenAI, OpenRouter, DeepSeek": /sk-[\w-]{20,}/,
  "Groq, xAI, Perplexity, Replicate, Hugging Face": /(?:gsk_|xai-|pplx-|r8_|hf_|api_org_)[A-Za-z\d]{30,}/,
  Google: /(?:AIza|GOCSPX-|1\/\/0)[\w-]{24,}|ya29\.[\w.-]{20,}[\w-]/,
  AWS: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16,}|(?:ABSK|bedrock-api-key-)[A-Za-z\d+/=]{40,}/,
  Azure: /[\w~.]{3}\dQ~[\w~.-]{30,}[\w~-]/,
  "Alibaba Cloud, Tencent Cloud": /(?:LTAI|AKID)[A-Za-z\d]{16,}/,
  GitHub: /(?:gh[pousr]|github_pat)_\w{20,}/,
  GitLab:
    /(?:gl(?:pat|dt|rt|ptt|cbt|ft|ffct|oas|soat|agent|imt)-|GR1348941)[\w-]{20,}(?:(?:\.\w{2})?\.\w{9}\b)?/,
  Slack: /(?:xox[a-z]|xapp)-\d[\w%-]{10,}/,
  "Stripe, Clerk": /(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z\d]{16,}/,
  npm: /npm_[A-Za-z\d]{30,}/,
  "PyPI, RubyGems, Docker": /(?:pypi-Ag|rubygems_|dckr_[po]at_)[\w-]{24,}/,
  SendGrid: /SG\.[\w-]{16,32}\.[\w-]{16,}/,
  Shopify: /shp(?:at|ca|pa|ss)_[A-Za-z\d]{32,}/,
  "Linear, Notion, Figma, Postman": /(?:lin_api_|ntn_|figd_|PMAK-)[\w-]{32,}/,
  Atlassian: /ATATT3[\w=-]{32,}/,
  "DigitalOcean, Netlify, Vercel, Cloudflare": /(?:do[opr]_v1|nfp|vc[piark]|cf(?:k|ut|at))_[A-Za-z\d]{20,}/,
  Supabase: /(?:sbp|sb_secret)_[\w-]{24,}/,
  Databricks: /dapi[a-f\d]{32,}/,
  "Vault, Doppler, Tailscale": /(?:hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|tskey-)[\w.-]{23,}[\w-]/,
  "Grafana, Sentry, 1Password": /(?:glc_|glsa_|sntry[su]_|ops_ey)[\w+/=]{32,}/,
  "Heroku, PlanetScale, OpenShift": /(?:HRKU-|pscale_(?:tkn|oauth|pw)_|sha256~)[\w-]{32,}/,
  "Pulumi, Prefect, Sourcegraph, SonarQube": /(?:pul-|pnu_|sgp_|sq[upa]_)\w{36,}/,
  Terraform: /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{32,}/,
  Artifactory: /(?:AKCp|cmVmd)[A-Za-z\d]{59,}/,
  "New Relic, Square, Brevo": /(?:NRAK|NRII|sq0atp|xkeysib)-[\w-]{22,}/,
  Twilio: /SK[a-f\d]{32,}/,
  Airtable: /pat[A-Za-z\d]{14}\.[a-f\d]{64,}/,
  Telegram: /(?:bot)?\d{8,10}:AA[\w-]{32,}/,
  age: /AGE-SECRET-KEY-1[A-Z\d]{20,}/,
  JWT: /eyJ[\w-]{10,}(?:\.[\w-]*[.\w-]*[\w-])?/,
}

/** A token may also follow a written-out line break or a URL escape. */
const BOUNDARY = /\b|_|\\[nrt]|%[\dA-F]{2}/

const findTokens = finderOf(
  new RegExp(`(?:${BOUNDARY.source})(?<secret>${anyOf(Object.values(TOKENS))})`, "g"),
  looksGenerated,
)

/** Every token holds a run of this many name characters. The table is slow, so it sees only the words that do. */
const LONG_RUN = 16
const SPACE = /\s/g

export const findProviderTokens: Finder = (text, spans) => {
  let end = 0
  for (let run = nextLongName(text, 0, LONG_RUN); run !== -1; run = nextLongName(text, end, LONG_RUN)) {
    let start = run
    while (start > end && text.charCodeAt(start - 1) > 32) start--
    end = searchFrom(text, SPACE, run)
    const word = text.slice(start, end)
    if (!looksGenerated(word)) continue
    const found: Span[] = []
    findTokens(word, found)
    for (const [from, to] of found) spans.push([start + from, start + to])
  }
}
