import * as HashMap from "effect/HashMap";
import * as Schema from "effect/Schema";
import type { Target } from "../domain/call.ts";
import type { EventFor } from "../domain/event-kinds.ts";
import { ancestors } from "../domain/paths.ts";
import { lookup, StringMap } from "./string-map.ts";

/** What the session's calls made that has no lineage: folders and tools' outputs in the workspace, and temp files. */
export const OwnPlaces = StringMap(Schema.Literals(["folder", "destination", "temp-file"]));
export type OwnPlaces = typeof OwnPlaces.Type;

export const initial: OwnPlaces = HashMap.empty();

export const isInOwnPlace = (places: OwnPlaces, path: string): boolean =>
  ancestors(path).some((place) => lookup(places, place) === "folder" || lookup(places, place) === "destination");

export const isOwnTempFile = (places: OwnPlaces, path: string): boolean => lookup(places, path) === "temp-file";

const note = (places: OwnPlaces, { path, zone, how, from, newFolder }: Target): OwnPlaces => {
  if (newFolder !== undefined) return HashMap.set(places, newFolder, "folder");
  // `rm -r out && build -o out` makes the place anew, and the observer still found the old one there.
  if (how === "delete") return lookup(places, path) === "destination" ? places : HashMap.remove(places, path);
  return zone === "free" && how === "replace" && from === undefined ? HashMap.set(places, path, "temp-file") : places;
};

export const evolve = (places: OwnPlaces, { call }: EventFor<"ownPlaces">): OwnPlaces => {
  const { targets, newDestinations = [] } = call;
  return newDestinations.reduce((next, path) => HashMap.set(next, path, "destination"), targets.reduce(note, places));
};
