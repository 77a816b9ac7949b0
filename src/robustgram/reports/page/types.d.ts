// The shapes of the page's data, for tsc. They mirror reports/results.py and explorer/session.py.
type State = Record<string, string | undefined>;
type Child = unknown;

interface Quote {
  word?: string;
  group?: string | number;
  span?: string;
  file: string;
  line: number;
  left?: string;
  match: string;
  right?: string;
  about?: string;
  cells?: Record<string, string>;
}

interface Share {
  group: string | number;
  span: string;
  count: number;
  share: number | null;
  low: number | null;
  high: number | null;
  documents: number;
  note: string;
}

interface Kind {
  kind: string;
  words: string[];
  passages: Quote[];
  shares: Share[];
}

interface Sorted {
  kinds: Kind[];
  parts?: { name: string; words: string[] }[];
  commands?: string[];
}

interface Change {
  word: string;
  a: string;
  b: string;
  q?: number;
  effect?: number;
  significant?: boolean;
  rank?: number;
  alone?: boolean;
  flag?: string;
  turn?: string | number;
  turn_low?: string | number;
  turn_high?: string | number;
  neighbours_a?: string[];
  neighbours_b?: string[];
  firm_a?: string[];
  firm_b?: string[];
}

interface Listing {
  rows: Quote[];
  total: number;
  page: number;
  size: number;
  spans: [string, number][];
}

interface Overview {
  texts: string;
  kept: boolean;
  question: State;
  spellings: string[];
  columns: { name: string; values: number; first: string[] }[];
  read: {
    tokens: number;
    words: number;
    documents: number;
    sample: { tokens: string[] }[];
    read_as: Record<string, string[]>;
    left_out: Record<string, number>;
    skipped: { file: string; reason: string }[];
  };
  commands: string[];
  notices: string[];
}

interface JobState {
  done: boolean;
  job?: number;
  doing?: string;
  share?: number | null;
  error?: string;
  cancelled?: boolean;
  notices?: string[];
  result?: object;
}
