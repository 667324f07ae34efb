// For a Node whose module hooks run in a thread of their own.
import { handingOver } from "./vitest-source.cjs";

export const load = async (url, context, nextLoad) => handingOver(url, await nextLoad(url, context));
