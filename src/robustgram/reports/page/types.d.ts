// The JSON that Python sends to the page. Only tsc reads this file.
//
// A written report holds a `PageData`, which reports/report.py makes. The page of `explore` starts
// with an empty `PageData`, and gets the `Answers` of the requests in explorer/dispatch.py.

interface PageData {
  /** Whether the server of `explore` is behind the page. */
  live: boolean;
  /** The version of robustgram that made the page, and the date on which it did. */
  version: string;
  date: string;

  // What the user says of the texts.
  title?: string | null;
  description?: string | null;
  source?: string | null;
  opening_word?: string | null;

  /** In `explore`, this is an empty object until the model has been trained. */
  model: ModelInfo;
  /** The model's first words. A word's index here is its word id. */
  words: string[];
  /** The uses of each word, by word id, if the model records them. */
  counts?: number[] | null;
  /** The map's coordinates of the first words, as x0, y0, x1, y1 and so on, from 0 to 10,000. */
  places: number[];
  /**
   * Of the `checked` words drawn nearest to a word on the map, `kept` on average are also among
   * the `checked` that are most similar to that word. In `explore`, it comes with the map.
   */
  faithfulness: [checked: number, kept: number];

  /** It is null where the report was made from saved results, and not from a corpus. */
  grouping: Grouping | null;
  /** There is at most one comparison. */
  comparison: Comparison[];
  stability: IndexedResult<StabilityRow>[];
  trace: IndexedResult<TracePoint>[];
  concordance: Result<Passage>[];
  packed: Packed | null;

  // A report that was made from a corpus has the very answers that the server would give.
  featured: Record<string, Partial<WordParts>>;
  keywords: Keywords | null;
  scores: Scores[];
  searches: Matches[];
}

/** Some parts of the page's data. `vectors` is Base64 of (n_words, dim) signed bytes. */
type DataUpdate = Partial<PageData> & { vectors?: string };

interface ModelInfo {
  /** The name of the corpus, or of the file of vectors that another tool made. */
  texts: string;
  /** It is null for vectors that another tool made. */
  method: string | null;
  tokens: number | null;
  documents: number | null;
  /** The uses that a word needed to be learnt. */
  least: number | null;
  /** How many of the commonest words were left out. */
  dropped: number | null;
  /** Whether words that are spelt alike were drawn together. */
  spelling: boolean;
  /** The cosine that 19 in 20 random pairs stay under, and that of a typical nearest neighbour. */
  yardsticks: [random: number, typical: number];
  /** The number of words in the model, which may be more than the page holds. */
  total: number;
  dim: number;
  /** The loss in each epoch. */
  losses: (number | null)[];
  options?: [flag: string, value: string][];
}

// Groups of texts

/** A group's value in the column that is grouped by. With a step, it is the lowest value. */
type GroupKey = string | number | null | undefined;

interface Group {
  group: GroupKey;
  /** The group's name for a reader, such as "1900–1909". */
  span: string;
  documents: number;
  tokens: number;
}

/** How a corpus was cut into groups. */
interface Grouping {
  /** The name of the corpus. */
  texts: string;
  /** The conditions that picked the documents, such as "party=Whig". */
  where: string[];
  /** What words are measured against. With none of these, each has two neighbours of its own. */
  against: string[];
  towards: string[];
  away_from: string[];
  /** The column that is grouped by. It is empty where all the texts are one group. */
  by: string;
  step: string | number | null;
  groups: Group[];
  /** What each span at an end really covers, such as "1790–1799" for "1780–1799". */
  true_spans: Record<string, string>;
  /** The columns that the comparison holds fixed. */
  controls: string[];
  /** The column whose documents count as one source where they share a value. */
  cluster: string | null;
  /** Sentences that say what counts as a source, and what is held fixed. */
  notes: string[];
  /** Whether the vectors were trained on these texts. */
  own_model: boolean;
  /** The warnings that concern the question as a whole. */
  notices: string[];
  /** Whether the corpus-wide baseline was subtracted. */
  drift: "remove" | "keep";
  /** Whether the groups are numbers or dates. */
  ordered: boolean;
  /** The uses that a word needs on each side to be tested. */
  least: number;
}

// Results. Python leaves the empty cells out of a row.

interface Result<Row> {
  rows: Row[];
  /** The number of rows before the result was cut to fit the page. */
  total: number;
  /** The name of the texts that the result is from. It is empty if that is not known. */
  texts: string;
  /** The name of the file that the result was read from, if it was. */
  file: string;
}

interface IndexedResult<Row> extends Result<Row> {
  /** Python does not send this index. `updateData` adds it. */
  byWord: Map<string, Row[]>;
}

/** A comparison that was read from a file does not know `tested`, `discoveries` or `fdr`. */
interface Comparison extends Result<Change> {
  tested: number | null;
  discoveries: number | null;
  /** The false discovery rate, up to which a q counts as significant. */
  fdr: number | null;
  notices: string[];
}

/** The ends of a 95% interval. */
interface Interval {
  low?: number | null;
  high?: number | null;
}

/** How one word's use differs between two sides, `a` and `b`. The interval is that of `effect`. */
interface Change extends Interval {
  word: string;
  /** The names of the sides. After a change point in 1920, `b` is "1920..". */
  a?: string;
  b?: string;
  change?: number;
  effect?: number;
  p?: number;
  /** It is absent if the word could not be judged. */
  q?: number;
  significant: boolean;
  /** A caution, such as "phrase: hot dog", or the reason why the word could not be judged. */
  flag?: string;
  /** The change point, and the range of values that holds the change. */
  turn?: string | number;
  turn_low?: string | number;
  turn_high?: string | number;
  count_a: number;
  count_b: number;
  neighbours_a?: string[];
  neighbours_b?: string[];
  /** The neighbours that are stable under resampling. They are absent if that was not checked. */
  firm_a?: string[];
  firm_b?: string[];
  /** The context words that set each side apart. */
  drivers_a?: string[];
  drivers_b?: string[];
  passage_a?: string;
  passage_b?: string;
  /** The server sends it for a single word. Otherwise `updateData` adds it to each judged row. */
  rank?: number;
  /** The number of words in the ranking. A row has it only in a `Verdict`. */
  tested?: number | null;
  /** Whether this word was tested alone, with no correction for testing many. */
  alone?: boolean;
}

/** The range of similarities in which nine in ten words of similar frequency stay. */
interface UsualRange {
  usual_low?: number;
  usual_high?: number;
}

/** One word in one group, measured against one other word or axis. */
interface TracePoint extends Interval, UsualRange {
  word: string;
  group?: GroupKey;
  span?: string;
  count: number;
  /** The further uses in text that repeats earlier text. */
  repeats?: number;
  /** The uses in a million words. */
  rate?: number;
  documents: number;
  against?: string;
  similarity?: number;
  trend?: number;
  trend_p?: number;
  /** It is absent if the trend was not set beside those of words of similar frequency. */
  usual_trend?: number;
  neighbours?: string[];
  /** The neighbours that are stable under resampling. They are absent if that was not checked. */
  firm?: string[];
  note?: string;
}

/** How a pair of words fares in `runs` models of resampled text. */
interface StabilityRow extends Interval {
  word: string;
  neighbour?: string;
  /** It is "pair" if the author chose the two words, and "neighbour" if the runs found them. */
  kind: string;
  /** The runs in which `neighbour` was among the nearest words. */
  appeared: number;
  /** The runs that had `word`. */
  existed: number;
  /** The runs that had both words. */
  together: number;
  runs: number;
  similarity?: number;
}

/** Where a passage is from. */
interface Place {
  group?: GroupKey;
  span?: string;
  file: string;
  line: number;
  /** The few of the document's columns that are shown under the passage. */
  cited?: string[];
  /** All its columns, for a saved table. A report has them as one text, and the server by name. */
  about?: string;
  cells?: Record<string, string>;
  /** It is false if the passage repeats earlier text, or if the question leaves it out. */
  counted?: boolean;
}

/** One use of a word, with the text on each side. */
interface Passage extends Place {
  /** It is absent in a concordance that the author gave. */
  word?: string;
  left?: string;
  match?: string;
  right?: string;
  /** Among a word's senses: the use's ID, its cluster, and its cluster before it was moved. */
  use?: string;
  cluster?: number;
  first_cluster?: number;
}

/** A stretch of about a hundred words. */
interface WholePassage extends Place {
  passage: string;
}

/** A set of uses of a word that have similar contexts. */
interface SenseCluster {
  /** The cluster's name, which is a number until a reader names it. */
  kind: string;
  /** The numbers, from 0, of the clusters that have this name. */
  clusters: number[];
  /** The context words that set the cluster apart. */
  words: string[];
  passages: Passage[];
  shares: SenseShare[];
}

/** The share of a word's uses in one group that belong to one sense cluster. */
interface SenseShare extends Interval {
  group: GroupKey;
  span: string;
  count: number;
  share: number | null;
  documents: number;
  note: string;
  /** The test of whether the cluster's share differs between the groups. Every group repeats it. */
  p: number | null;
  q: number | null;
}

// The traces and passages that analysis/views/packing.py packs. A text id is an index in
// `Packed.texts`.

interface Packed {
  texts: string[];
  /** For each word, the text ids of what it is measured against, and then each group. */
  traces: Record<string, [againstIds: number[], ...groups: PackedGroup[]]>;
  passages: Record<string, PackedPassage[]>;
}

/**
 * It is 0 where the group has no use of the word. A neighbour that is not stable under resampling
 * is stored as −1 − its text id. There are figures for all that the word is measured against.
 */
type PackedGroup =
  | 0
  | [
      count: number,
      rate: number,
      documents: number,
      repeats: number,
      noteId: number,
      neighbourIds?: number[],
      ...figures: PackedFigures[],
    ];

/** The similarity, low, high, usual_low and usual_high of a `TracePoint`, in hundredths. */
type PackedFigures = (number | null)[];

type PackedPassage = [
  groupIndex: number,
  fileId: number,
  line: number,
  left: string,
  match: string,
  right: string,
];

// The one type here that is not Python's. JSDoc cannot define a type that refers to itself.

/** What an element can hold. Lists are flattened, and null and undefined are left out. */
type Content = Node | string | null | undefined | Content[];
