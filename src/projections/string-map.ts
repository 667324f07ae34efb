import * as HashMap from "effect/HashMap";
import * as Option from "effect/Option";

export const lookup = <Value>(map: HashMap.HashMap<string, Value>, key: string): Value | undefined =>
  Option.getOrUndefined(HashMap.get(map, key));
