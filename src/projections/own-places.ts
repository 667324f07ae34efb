import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import type { Target } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { ancestors } from "../domain/paths.ts";
import { lookup, StringMap } from "./string-map.ts";

/** What the session's calls made that has no lineage: folders in the workspace, and files in a temp folder. */
export const OwnPlaces = StringMap(Schema.Literals(["folder", "temp-file"]));
export type OwnPlaces = typeof OwnPlaces.Type;

export const initial: OwnPlaces = HashMap.empty();

export const isInOwnFolder = (places: OwnPlaces, path: string): boolean =>
  ancestors(path).some((folder) => lookup(places, folder) === "folder");

export const isOwnTempFile = (places: OwnPlaces, path: string): boolean => lookup(places, path) === "temp-file";

const note = (places: OwnPlaces, { path, zone, how, from, newFolder }: Target): OwnPlaces => {
  if (newFolder !== undefined) return HashMap.set(places, newFolder, "folder");
  if (how === "delete") return HashMap.remove(places, path);
  return zone === "free" && how === "replace" && from === undefined ? HashMap.set(places, path, "temp-file") : places;
};

export const evolve = (places: OwnPlaces, event: EventFor<"ownPlaces">): OwnPlaces =>
  event.call.targets.reduce(note, places);
