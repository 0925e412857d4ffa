//! Made-up decisions, the same on every run. Words are drawn as in real text: a few often, most rarely.

const COMMON: &str = "service data request user error test api log database cache queue client config release \
    version file build event message token job schema index server timeout retry account order payment session \
    deploy metric key storage report field table endpoint worker migration library format backup access image \
    email search network region secret audit limit batch stream alert module package branch review gateway";
const SYLLABLES: [&str; 16] = [
    "ba", "ker", "lo", "min", "da", "tor", "vi", "nak", "su", "pel", "ro", "fin", "ga", "zum",
    "te", "hol",
];
const VOCABULARY: f64 = 30_000.0;

pub struct Decision {
    pub slug: String,
    pub question: String,
    pub options: [String; 2],
    pub position: String,
    pub context: String,
}

struct Words(u64);

impl Words {
    /// SplitMix64, as a fraction.
    fn random(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// By Zipf's law, without its first few ranks, which in English are words of grammar.
    fn word(&mut self) -> String {
        let rank = (8.0 * (VOCABULARY / 8.0).powf(self.random())) as usize - 8;
        let made_up = || (0..4).map(|place| SYLLABLES[(rank >> (4 * place)) % 16]).collect();
        COMMON.split_whitespace().nth(rank).map_or_else(made_up, str::to_owned)
    }

    /// `form` with a word for each `_`.
    fn fill(&mut self, form: &str) -> String {
        form.chars().map(|c| if c == '_' { self.word() } else { c.to_string() }).collect()
    }
}

pub fn decision(number: usize) -> Decision {
    let mut words = Words(number as u64 * 7919);
    let kind = words.fill("_ _");
    let subject = words.fill("_ _ in the _ _");
    let options = [words.word(), words.fill("_ _")];
    Decision {
        slug: format!("{}-{number}", kind.replace(' ', "-")),
        question: format!("Which {kind} do we use for {subject}?"),
        position: format!("We use {} as the {kind} for {subject}. {}", options[0], words.fill("Each _ _ keeps its _ in the _ _, so that a _ never waits for the _.")),
        context: words.fill("The _ _ has outgrown its _, and every _ of the _ _ now needs a _. We compared the _ with a _ _ on _ and _."),
        options,
    }
}

impl Decision {
    pub fn adr(&self) -> String {
        let Self { slug, position, context, .. } = self;
        let title = slug.replace('-', " ");
        format!(
            "# {title}\n\n## Status\n\nAccepted\n\n## Context\n\n{context}\n\n## Decision\n\n{position}\n\n## Consequences\n\nThe {title} needs an owner.\n"
        )
    }
}
