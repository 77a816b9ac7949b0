// What the page asks, and the answers that it gets. Only tsc reads this file.

/** The parameters of a request, which explorer/asked.py explains. */
type Asking = Record<string, string | undefined>;

/** The reply to `ask/NAME` and to `jobs/NUMBER`. */
interface JobState {
  done: boolean;
  /** The number under which to ask again, while the job is not done. */
  job?: number;
  /** How much of the present step is done, from 0 to 1, if that is known. */
  share?: number | null;
  error?: string;
  /** The field of the question that the error concerns. */
  field?: string;
  /** The value that another tab has saved, if that is why an edit was refused. */
  present?: string | null;
  result?: object;
}

/** The result of each request. */
interface Answers extends WordParts {
  status: Status;
  overview: Overview;
  documents: DocumentListing;
  opening: { text: string };
  groups: { grouping: Grouping };
  prepare: object;
  model: { model: ModelInfo };
  passages: PassageListing;
  ranking: Part & { comparison: Comparison[] };
  keywords: Keywords;
  score: Scores;
  scored: Listing<WholePassage>;
  search: Matches;
  map: DataUpdate;
  page: Part & { name: string; text: string };

  describe: Edited;
  save_list: Edited;
  keep_question: Edited;
  rename: Edited;
  move: Edited;
  forget_senses: Edited;
  load_senses: Edited;
  reread: Edited;
  set_names: Edited;
  use_table: Edited;
  add_table: Edited;
}

interface Edited {
  /** What the reader should know of what was done. */
  report?: string;
}

/** What any part of a view may have. With a `refusal`, it has none of its other fields. */
interface Part {
  refusal?: string;
  /** The warnings that concern this part alone. */
  notices?: string[];
  /** The commands that give the same figures. Only the server sends them. */
  commands?: string[];
}

/** One page of a list. */
interface Listing<Row> extends Part {
  rows: Row[];
  /** The number of rows on all the pages. */
  total: number;
  /** The number of this page, from 1. */
  page: number;
  /** The number of rows on a full page. */
  size: number;
}

// A word's view. The classes in analysis/results/ explain the cells of the rows.

interface WordParts {
  word: WordHeading;
  verdict: Verdict;
  trace: Traces;
  frequency: Frequencies;
  collocates: Collocates;
  senses: Senses;
}

interface WordHeading extends Part {
  /** What was typed, as the texts spell it. */
  word: string;
  /** The first of the words that a set or a pattern stands for, and how many there are. */
  forms: string[];
  form_count: number;
  is_sense: boolean;
}

interface Verdict extends Part {
  change: Change | null;
  /** Why there is no `change`, if groups were compared. */
  reason?: string | null;
  /** The passage that shows each side best, and a few from each group. */
  sides?: Passage[];
  passages?: Passage[];
}

interface Traces extends Part {
  /** Only a report of saved results can have more than one. */
  traces: Result<TracePoint>[];
}

interface Frequencies extends Part {
  rows: FrequencyRow[];
  /** Whether the test holds some column fixed. */
  adjusted: boolean;
}

interface FrequencyRow extends Interval {
  group: GroupKey;
  span: string;
  count: number;
  repeats: number;
  documents: number;
  all_documents: number;
  rate?: number;
  note?: string;
  difference?: string;
  side?: string;
  log_ratio?: number;
  log_ratio_low?: number;
  log_ratio_high?: number;
  q?: number;
  significant: boolean;
}

interface Collocates extends Part {
  rows: { span: string; collocate: string; count: number }[];
  /** The collocates that differ between the groups beyond chance, and how many were tested. */
  changes: { collocate: string; change: string; count: number }[];
  tested: number;
  uses: [span: string, uses: number][];
  /** How many words away a collocate may stand. */
  window: number;
}

interface Senses extends Part {
  kinds: SenseCluster[];
  /** A checksum of the clusters, by which the server notices a renaming of other ones. */
  layout: string;
  moved?: Passage[];
}

interface PassageListing extends Listing<Passage> {
  spans: [span: string, uses: number][];
  /** How many of all the passages are counted in the results. */
  counted?: number;
  window?: number;
}

// The other views

interface Keywords extends Part {
  rows: KeywordRow[];
  /** The names of the lists that have a significant word, in the order in which to show them. */
  headings: string[];
  tested: number;
  discoveries: number;
  adjusted: boolean;
}

interface KeywordRow {
  word: string;
  heading: string;
  span: string;
  log_ratio: number;
  low: number;
  high: number;
  q: number;
  significant: boolean;
  count: number;
  other_count: number;
  rate: number;
  other_rate: number;
}

interface Scores extends Part {
  towards: string[];
  away_from: string[];
  rows: ScoreRow[];
  test: ScoreTest | null;
  seeds: SeedRow[];
  upper: Pole;
  lower: Pole;
  /** Only a download asks for each document's score. */
  documents?: object[];
}

interface ScoreRow extends Interval {
  group: GroupKey;
  span: string;
  score?: number;
  documents: number;
  note?: string;
}

interface ScoreTest {
  difference: string;
  change: number;
  change_low: number;
  change_high: number;
  p: number;
  usual_p?: number;
  remarkable?: boolean;
}

interface SeedRow {
  word: string;
  pole: "towards" | "away from";
  uses: number;
  fit?: number;
}

interface Pole {
  words: string[];
  suggestions: string[];
  passages: WholePassage[];
}

interface Matches extends Part {
  text: string;
  other_words: boolean;
  rows: Match[];
}

interface Match extends WholePassage {
  shared?: string[];
}

// What only `explore` has

interface Status {
  title: string;
  description: string;
  source: string;
  /** The words of each saved list as they were typed, by its name. */
  lists: Record<string, string>;
  /** What was last asked, with the latest first. */
  words: string[];
  concepts: string[];
  searches: string[];
  searches_in_other_words: string[];
  /** The words whose senses are saved. */
  named_words: string[];
  /** Each of these changes whenever the texts are read again, or the senses are edited. */
  texts_revision: number;
  senses_revision: string;
  /** How the files differ from those that were read, or "". */
  changes: string;
  /** What the reader should know of the last reading, or "". */
  news: string;
  alerts: string[];
}

interface Overview {
  /** The name of the corpus. */
  texts: string;
  documents: number;
  has_dates: boolean;
  columns: ColumnInfo[];
  skipped: { file: string; reason: string }[];
  problems: Record<Problem, { count: number; first: DocumentRow[] }>;
  read: {
    tokens: number;
    sample: { tokens: string[] }[];
    /** What was guessed, by topic. */
    read_as: Record<string, string[]>;
    /** How often each sort of text was left out. */
    left_out: Record<string, number>;
  };
  /** The question with which the page opens. */
  question: Asking;
  /** The words that the search offers, with the most frequent first. */
  spellings: string[];
  study_path: string;
  folder: string;
  /** Whether the server has the files of the texts, and not only their study. */
  can_reread: boolean;
  /** The names of the tables that lie among the texts. */
  tables: string[];
  names_pattern: string;
  notices: string[];
  commands: string[];
}

interface ColumnInfo {
  name: string;
  /** The number of distinct values, and the first few of them. */
  values: number;
  first: string[];
  is_date?: boolean;
  /** For numbers and dates: the lowest and the highest, and a step for some twelve periods. */
  range?: (string | number)[];
  step?: string | null;
  /** For a column with few enough names: each with its number of documents. */
  choices?: [value: string, documents: number][];
}

type Problem = "undated" | "copy" | "empty";

interface DocumentRow {
  number: number;
  name: string;
  /** In the order of the listing's `columns`. */
  cells: string[];
  tokens: number;
  problems: Problem[];
  /** For a copy, the name of the document that it repeats. */
  original?: string;
}

interface DocumentListing extends Listing<DocumentRow> {
  columns: string[];
}
