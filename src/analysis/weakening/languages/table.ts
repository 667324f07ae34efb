import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript.ts";
import { php } from "./php.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";
import type { Language } from "./language.ts";

const LANGUAGES = [javascript, python, go, rust, java, ruby, php];

export const languageOf = (path: string): Language | undefined =>
  LANGUAGES.find(({ extension }) => extension.test(path));
