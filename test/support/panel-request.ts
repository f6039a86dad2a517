/** Sends what the page would send, and returns the answer's value. */
export const ask = async ({ url, token }: { url: URL; token: string }, name: string, request: object) => {
  const response = await fetch(new URL(`/api/${name}`, url), {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(request),
  })
  if (!response.ok) throw new Error(await response.text())
  return (await response.json()).value
}
