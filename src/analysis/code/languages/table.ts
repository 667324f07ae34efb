import type { LanguageId } from "../../syntax/grammars.ts";
import type { Language } from "../language.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { javascript } from "./javascript/language.ts";
import { php } from "./php.ts";
import { python } from "./python/language.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";

export const LANGUAGES: Readonly<Record<LanguageId, Language>> = { javascript, python, go, rust, java, ruby, php };
