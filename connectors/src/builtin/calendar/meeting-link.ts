import { type Component, propertiesOf, textOf } from "./components.ts"

const CONFERENCE_PROPERTIES = ["CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL"]

/** Addresses that join a call, as opposed to the help and dial-in pages that an invitation also lists. */
const JOINS_A_CALL =
  /^https:\/\/(?:[\w-]+\.)*(?:meet\.google\.com\/[a-z]{3}-|zoom(?:gov)?\.(?:us|com)\/(?:j|w|s|my)\/|teams\.(?:microsoft|live)\.(?:com|us)\/(?:l\/meetup-join|meet)\/|webex\.com\/(?:meet\/|join\/|[^?]*j\.php)|meet\.jit\.si\/|whereby\.com\/|facetime\.apple\.com\/join|chime\.aws\/\d|app\.slack\.com\/huddle\/)/i

const linksIn = (text: string | undefined): Array<string> =>
  (text?.match(/https?:\/\/[^\s<>"]{1,2000}/gi) ?? []).map((link) =>
    link.replaceAll("&amp;", "&").replace(/[.,;:!?)\]']+$/, ""),
  )

/** The call's address, else a link given as the place, else the event's own page. */
export const meetingLink = (event: Component): string | undefined => {
  const declared = CONFERENCE_PROPERTIES.flatMap((name) => propertiesOf(event, name)).flatMap(({ value }) =>
    linksIn(value),
  )
  const named = ["LOCATION", "URL"].flatMap((name) => linksIn(textOf(event, name)))
  const mentioned = [...named, ...linksIn(textOf(event, "DESCRIPTION"))]
  return declared[0] ?? mentioned.find((link) => JOINS_A_CALL.test(link)) ?? named[0]
}
