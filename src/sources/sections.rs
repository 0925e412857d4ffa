//! What a heading says about the text under it, in the main European and East Asian languages.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{Term, Vocabulary, is_among, is_number, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    /// Alternatives and rejected ideas. Nothing under it states a position.
    Discarded,
    /// Future work and open questions. Nothing under it states a position.
    Undecided,
    /// The options that were considered. The outcome may be a subsection.
    Options,
    Context,
    /// The status, and the other facts about the document itself.
    Metadata,
    Decision,
    /// What a proposal proposes.
    Proposal,
    Detail,
    Example,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum HeadingWord {
    Names(Section),
    /// Like `Names`, but only in a record: in a guide, "Options" or "Issue" is an ordinary subject.
    InRecords(Section),
    /// Adds nothing, as in "Other ideas that we rejected".
    Filler,
}

const DISCARDED: &str = "alternative alternatives rejected discarded dismissed abandoned declined \
    considered_options options_considered other_options other_approaches not_chosen not_taken \
    not_selected not_adopted ruled_out did_not_choose didn't_choose decided_against what_we_tried \
    superseded withdrawn neglected failed_approaches failed_attempts \
    alternativen verworfen verworfene abgelehnte betrachtete_optionen écartées écartés rejetées \
    rejetés options_envisagées solutions_envisagées options_considérées alternativa alternativas \
    descartadas rechazadas rejeitadas opciones_consideradas opções_consideradas scartate \
    opzioni_considerate alternatieven afgewezen overwogen_opties alternativ alternativer \
    alternatywy odrzucone vaihtoehdot альтернативы альтернативи отклонённые отвергнутые \
    рассмотренные_варианты 替代方案 备选方案 備選方案 其他方案 候选方案 否决 拒绝 放弃 代替案 代替 \
    却下 棄却 不採用 見送 採用しなかった 検討した 他の選択肢 대안 기각 거부된 고려한 검토한";
const UNDECIDED: &str = "future deferred postponed unresolved open_question open_questions \
    open_decisions pending_decisions outstanding_decisions decisions_needed decisions_pending \
    decisions_to_make offene_entscheidungen décisions_en_attente decisiones_pendientes \
    decisões_em_aberto decisões_pendentes open_issues open_points open_items outstanding_questions todo ideas roadmap next_steps wishlist \
    backlog follow_up follow_ups further_work possible_extensions potential_improvements \
    ausblick zukünftige offene_fragen offene_punkte nächste_schritte futur futurs futures \
    questions_ouvertes prochaines_étapes futuro futuros futuras futuri preguntas_abiertas \
    próximos_pasos próximos_passos questões_em_aberto toekomstig toekomstige открытые_вопросы \
    дальнейшие будущие 未来 未來 后续 待定 今後 将来 未解決 未決 향후 미해결";
const OPTIONS: &str = "considered option options pros cons candidates comparison \
    possible_solutions why_not evaluation advantages disadvantages approaches positions \
    optionen opciones opções opzioni opties opcje варианты 选项 方案比较 選択肢 선택지 옵션";
const CONTEXT: &str = "context background motivation table_of_contents contents see_also \
    history prior_art \
    kontext hintergrund ausgangslage problemstellung contexte contexto contesto antecedentes \
    motivación motivação achtergrond kontekst bakgrund контекст 背景 上下文 动机 コンテキスト 文脈 \
    経緯 배경 맥락 컨텍스트";
const CONTEXT_IN_RECORDS: &str = "decision_drivers decision_makers decision_criteria problem \
    purpose question questions references sources changelog assumptions drivers forces current_state \
    current_situation removed_requirements technical_story issue findings implementation_history \
    entscheidungstreiber entscheidungskriterien referenzen problème références problema \
    referencias проблема 问题 参考 变更日志 課題 문제 참고";
const METADATA: &str = "metadata meta date authors author deciders links related datum fecha \
    metadaten métadonnées 日期 日付 날짜";
/// Words for a status section. They also name the field that holds a status.
pub const STATUS: &str = "status statut état estado estatus estat situação stato stan stav tila \
    durum stare állapot zustand staða статус состояние стан κατάσταση trạng_thái 状态 狀態 状態 \
    ステータス 상태";
const DECISION: &str = "decision decisions outcome chosen resolution the_decision our_decision \
    y_statement key_decisions final_decision chosen_option option_chosen accepted_solution selected_option selected_alternative \
    preferred_alternative accepted_alternative selected_approach selected_solution gewählte_option \
    option_choisie option_retenue opción_elegida opção_escolhida opzione_scelta gekozen_optie \
    entscheidung entscheidungen beschluss decisión decisiones decisão \
    decisões decisione besluit beslissing beslut beslutning decyzja rozhodnutí päätös döntés karar \
    решение рішення 决策 决定 決策 決定 意思決定 結論 결정 의사결정";
const PROPOSAL: &str = "proposal specification abstract summary proposed_solution";
const DETAIL: &str = "consequences positive_consequences negative_consequences implications \
    rationale more_information confirmation validation risks trade_offs tradeoffs notes discussion \
    justification drawbacks konsequenzen folgen begründung conséquences consecuencias \
    consequências conseguenze gevolgen konsekvenser konsekwencje последствия 后果 影响 結果 影響 \
    根拠 理由 결과 영향";
const EXAMPLE: &str = "example examples bad wrong incorrect beispiel beispiele exemple exemples \
    ejemplo ejemplos exemplo exemplos esempio esempi пример 示例 예시";
const FILLERS: &str = "a an the and or of for to we that were was but other others some possible \
    potential also explicitly previously idea approach design designs solution solutions proposals \
    suggestions work works plans directions possibilities considerations enhancements \
    improvements extensions features items paths roads evaluated explored statement optional \
    und betrachtete geprüfte erwogene ansätze ideen lösungen arbeiten erweiterungen et les autres \
    envisagées considérées idées travaux évolutions y e otras outras consideradas considerate \
    trabajo trabalho mejoras sviluppi lavori overwogen werk rozważane рассмотренные \
    的 被 考虑 方案 工作 计划 改进 与 和 の と した された 案 課題 展望 検討 事項 내용 사항 과제 계획 된 한";

static VOCABULARY: LazyLock<Vocabulary<HeadingWord>> = LazyLock::new(|| {
    use {HeadingWord::*, Section::*};
    Vocabulary::new(&[
        (Names(Discarded), DISCARDED),
        (Names(Undecided), UNDECIDED),
        (Names(Context), CONTEXT),
        (Names(Metadata), STATUS),
        (Names(Example), EXAMPLE),
        (InRecords(Example), "sample"),
        (InRecords(Options), OPTIONS),
        (InRecords(Context), CONTEXT_IN_RECORDS),
        (InRecords(Metadata), METADATA),
        (InRecords(Decision), DECISION),
        (InRecords(Proposal), PROPOSAL),
        (InRecords(Detail), DETAIL),
        (Filler, FILLERS),
    ])
});

/// A heading's terms, without its leading numbers.
fn terms(heading: &str) -> Vec<Term<HeadingWord>> {
    let words = words(heading);
    let numbering = words.iter().take_while(|word| is_number(word)).count();
    VOCABULARY.terms(&words[numbering..words.len().min(numbering + 12)])
}

/// Whether a heading introduces background, as "Context" does. "Questions" or "Drivers" may hold rules.
pub fn is_background(heading: &str) -> bool {
    terms(heading).iter().any(|term| term.meaning == Some(HeadingWord::Names(Section::Context)))
}

fn section_of(term: &Term<HeadingWord>) -> Option<Section> {
    match term.meaning? {
        HeadingWord::Names(section) | HeadingWord::InRecords(section) => Some(section),
        HeadingWord::Filler => None,
    }
}

/// The section, if the whole heading is a section's name: "Rejected ideas" is, but "Rejected payments" is a
/// subject. Text after a colon or bracket is ignored, as in "Alternative 2: cron".
pub fn named(heading: &str, is_record: bool) -> Option<Section> {
    thread_local!(static KNOWN: [Memo; 2] = Default::default());
    KNOWN.with(|known| known[usize::from(is_record)].get(heading, || name_of(heading, is_record)))
}

/// Caches each heading's section. Every pass asks about the same headings, and most records share them.
#[derive(Default)]
struct Memo(RefCell<HashMap<String, Option<Section>>>);

impl Memo {
    const ENTRIES: usize = 512;

    fn get(&self, heading: &str, work_out: impl FnOnce() -> Option<Section>) -> Option<Section> {
        if let Some(known) = self.0.borrow().get(heading) {
            return *known;
        }
        let section = work_out();
        let mut known = self.0.borrow_mut();
        if known.len() == Self::ENTRIES {
            known.clear();
        }
        known.insert(heading.to_owned(), section);
        section
    }
}

fn name_of(heading: &str, is_record: bool) -> Option<Section> {
    let name = without_remark(heading);
    let mut terms = terms(name);
    let is_label = |term: &Term<HeadingWord>| term.text.len() == 1 || is_number(&term.text);
    terms.retain(|term| term.meaning != Some(HeadingWord::Filler) && !is_label(term));
    let sections: Vec<Section> = terms.iter().map(section_of).collect::<Option<_>>()?;
    let is_general = terms.iter().any(|term| matches!(term.meaning, Some(HeadingWord::Names(_))));
    let first = *sections.first().filter(|_| is_record || is_general)?;
    let remark = words(&heading[name.len()..]);
    if matches!(first, Section::Discarded | Section::Options)
        && heading.contains('(')
        && matches!(&remark[..], [.., last] if is_among(last, "chosen selected") && !remark.iter().any(|w| w == "not"))
    {
        return Some(Section::Decision);
    }
    // "Rationale and alternatives" holds alternatives, but "Decision and alternatives" the decision.
    let sealed =
        [Section::Discarded, Section::Undecided].into_iter().find(|s| sections.contains(s));
    Some(sealed.filter(|_| first != Section::Decision).unwrap_or(first))
}

fn without_remark(heading: &str) -> &str {
    let name = heading.split([':', '(', '：', '（', '—', '–']).next().unwrap_or(heading);
    name.split(" - ").next().unwrap_or(name)
}

/// Like [`named`] in a record, but `None` where a section that may decide shares its heading with
/// one that may not, as in "Decision options".
pub fn wholly(heading: &str) -> Option<Section> {
    let section = named(heading, true)?;
    let may_decide =
        |s: &Section| matches!(s, Section::Decision | Section::Detail | Section::Proposal);
    let all: Vec<Section> = terms(without_remark(heading)).iter().filter_map(section_of).collect();
    let is_mixed = all.first().is_some_and(may_decide) && !all.iter().all(may_decide);
    (!is_mixed).then_some(section)
}

/// Whether a section holds only rejected options, as "Alternatives" does. "Considered options" and "Rationale
/// and alternatives" describe the chosen option too.
pub fn holds_only_losers(heading: &str) -> bool {
    let speaks_of_winner = |term: &Term<HeadingWord>| {
        section_of(term) == Some(Section::Detail)
            || ["considered options", "options considered"].contains(&&*term.text)
    };
    opening(heading) == Some(Section::Discarded) && !terms(heading).iter().any(speaks_of_winner)
}

/// Like [`named`], but the opening words are enough, as in "Options for the queue". For a record's own
/// sections.
pub fn opening(heading: &str) -> Option<Section> {
    thread_local!(static KNOWN: Memo = Memo::default());
    KNOWN.with(|known| known.get(heading, || opening_of(heading)))
}

fn opening_of(heading: &str) -> Option<Section> {
    named(heading, true).or_else(|| {
        let terms = terms(heading);
        let first = terms.first().and_then(section_of);
        // "Résultat de la décision" ends with what English puts first.
        let last = match &terms[..] {
            [_, .., article, last] if is_among(&article.text, "la da della der de") => {
                section_of(last).filter(|s| *s == Section::Decision)
            }
            _ => None,
        };
        first
            .or_else(|| is_marked_as_discarded(heading, &terms).then_some(Section::Discarded))
            .or(last)
    })
}

/// Whether a heading starts with a section's name.
pub fn opens_with_name(heading: &str) -> bool {
    named(heading, true).is_some() || terms(heading).first().and_then(section_of).is_some()
}

/// Whether a heading names options that were considered, as "Backend proposal 2: finalizers" and "Solutions"
/// do.
pub fn enumerates_choices(heading: &str) -> bool {
    let words = words(heading.split([':', '：', '(']).next().unwrap_or(heading));
    let is_one = |word: &str| {
        is_among(
            word,
            "option proposal alternative solution approach variant variante candidate 方案 案",
        )
    };
    match &words[words.iter().take_while(|word| is_number(word)).count()..] {
        [.., noun, label] if label.len() == 1 || is_number(label) => is_one(noun),
        [.., last] => words.len() <= 3 && last.strip_suffix('s').is_some_and(is_one),
        [] => false,
    }
}

/// Whether a heading of any length is about what was not chosen: "Alternatives to polling".
pub fn discards(heading: &str) -> bool {
    let terms = terms(heading);
    let opens = |term: &Term<HeadingWord>| {
        term.text == "alternatives" || term.text == "why not" || term.text == "rejected"
    };
    terms.first().is_some_and(opens) || is_marked_as_discarded(heading, &terms)
}

/// Whether a heading ends like "Brokers considered". A sentence, such as "Calls are queued, not rejected",
/// does not count.
fn is_marked_as_discarded(heading: &str, terms: &[Term<HeadingWord>]) -> bool {
    let is_sentence = heading.contains(',')
        || terms.iter().any(|term| matches!(&*term.text, "is" | "are" | "be" | "not" | "never"));
    let is_last_word = |term: &Term<HeadingWord>| {
        term.text == "considered" || section_of(term) == Some(Section::Discarded)
    };
    !is_sentence && terms.last().is_some_and(is_last_word)
}

/// Whether a lone bold line or `Label:` is one of a record's usual sections.
pub fn is_label(label: &str) -> bool {
    // "We considered:" only leads in to a list, after which the section goes on.
    label.split_whitespace().count() <= 4
        && !label.starts_with("We ")
        && !label.trim_end_matches([':', '*']).contains([':', '：'])
        && (opens_with_name(label) || discards(label))
        && opening(label).is_some_and(|s| !matches!(s, Section::Example | Section::Proposal))
}
