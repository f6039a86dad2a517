import { projectName } from "../views/amounts.ts"

/** Short names for projects. Two of one name are told apart by the folder above. */
export const projectNamer = (projects: Iterable<string>): ((project: string) => string) => {
  const byName = Map.groupBy(new Set(projects), projectName)
  return (project) =>
    (byName.get(projectName(project))?.length ?? 0) > 1
      ? project.split(/[/\\]/).slice(-2).join("/")
      : projectName(project)
}
