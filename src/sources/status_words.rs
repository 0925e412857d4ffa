//! The words in which statuses are written. A word that is missing here makes a record advisory,
//! never binding, so no list needs to be complete.

use std::sync::LazyLock;

use super::sections;
use super::words::{Term, Vocabulary, is_number, name_words, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusWord {
    Accepted,
    /// Says "in force" only by itself: "Active", but not "Active review".
    Current,
    /// Describes the work's progress, so any word about the decision takes precedence.
    Built,
    Open,
    /// Open as a status, but an everyday word in a title or a folder's name.
    Stage,
    /// Means "open" in a record, but is the normal state of an epic or a spec.
    Underway,
    Rejected,
    Superseded,
    /// "Replaces" or "replaced", as the rest of the clause decides.
    Replace,
    Amended,
    /// This record supersedes another.
    Replaces,
    Amends,
    Partly,
    Not,
    Condition,
    /// Introduces who or what did something: "by".
    Agent,
    Preposition,
    /// Refers to the work, not the decision: "pending implementation".
    Work,
    Filler,
}

impl StatusWord {
    /// Whether it can be a status by itself.
    pub fn is_status(self) -> bool {
        use StatusWord::*;
        matches!(
            self,
            Accepted | Current | Built | Open | Stage | Underway | Rejected | Superseded | Replace
        )
    }
}

/// Words that may accompany "status" in a key: "Decision status" is the status, but "Build status" is not.
const KEY_FILLERS: &str =
    "decision adr rfc record document doc page proposal current history of the this";
const ACCEPTED: &str = "accepted approved adopted decided agreed ratified confirmed implementable \
    in_force in_effect signed_off enacted \
    akzeptiert angenommen beschlossen genehmigt entschieden freigegeben verabschiedet in_kraft \
    accepté acceptée approuvé approuvée adopté adoptée validé validée décidé décidée en_vigueur \
    aceptado aceptada aprobado aprobada adoptado adoptada decidido decidida aceito aceita aceite \
    aprovado aprovada adotado adotada acceptat acceptada accettato accettata approvato approvata \
    adottato adottata geaccepteerd aanvaard goedgekeurd aangenomen besloten accepterad godkänd \
    beslutad antagen akseptert godkjent vedtatt besluttet accepteret godkendt vedtaget hyväksytty \
    zaakceptowany zaakceptowana zaakceptowane zaakceptowano przyjęty przyjęta przyjęte \
    zatwierdzony zatwierdzona zatwierdzone přijato schváleno elfogadva elfogadott kabul_edildi \
    onaylandı принято принят принята утверждено утверждён одобрено прийнято затверджено \
    接受 采纳 採納 采用 批准 通过 通過 决定 确认 确定 採用 承認 承諾 受理 受諾 採択 決定 確定 合意 \
    승인 채택 수락 확정 결정 수용";
const CURRENT: &str = "active current final stable living live valid effective published \
    recommended applies applicable finalized finalised verified merged committed binding enforced standard \
    aktiv gültig actif activo activa vigente ativo ativa attivo actief aktywny действует \
    现行 生效 有效 施行 運用中 적용 有効 現行 最终 유효 활성";
const BUILT: &str = "implemented done complete completed shipped released deployed delivered \
    ready_for_release finished resolved erledigt terminé terminée completado completada concluído \
    concluída finalizado finalizada completato afgerond выполнено umgesetzt implementiert abgeschlossen implémenté implémentée implementado \
    implementada implementato geïmplementeerd реализовано 实现 实施 完成 実装 完了 구현 완료";
const OPEN: &str = "proposed draft drafting wip work_in_progress provisional tentative undecided \
    deferred postponed on_hold suggested under_review in_review under_discussion in_discussion \
    under_consideration request_for_comments final_comment_period last_call returned stagnant \
    stalled dormant parked \
    vorgeschlagen entwurf zurückgestellt in_prüfung in_diskussion proposé proposée brouillon \
    en_discussion en_attente propuesto borrador proposto rascunho bozza voorgesteld föreslagen \
    foreslått foreslået utkast ehdotettu proponowany proponowana zaproponowany szkic navrženo \
    önerildi taslak предложено черновик на_рассмотрении запропоновано \
    提议 提議 草案 草稿 初稿 搁置 下書き ドラフト 保留 検討中 レビュー中 提案中 초안 보류 제안됨";
const STAGE: &str = "proposal proposing pending rfc review reviewing discussion open idea \
    exploring submitted awaiting waiting needs to_be candidate template tbd \
    vorschlag offen ausstehend proposition propuesta pendiente proposta pendente voorstel concept \
    forslag propozycja 提案 建议 待 待ち 讨论 评审 审核 議論 제안 검토 대기 논의";
const UNDERWAY: &str = "in_progress ready planned ongoing in_development in_arbeit en_cours \
    en_progreso em_andamento 进行中 進行中 진행_중";
const REJECTED: &str = "rejected withdrawn abandoned declined cancelled canceled dropped denied \
    dismissed discarded refused won't_do wontfix not_planned \
    abgelehnt verworfen zurückgezogen rejeté rejetée refusé refusée abandonné abandonnée retiré \
    retirée annulé annulée rechazado rechazada descartado descartada retirado retirada rejeitado \
    rejeitada recusado recusada cancelado cancelada rifiutato rifiutata respinto respinta ritirato \
    afgewezen verworpen ingetrokken avvisad avslagen förkastad avvist afvist forkastet hylätty \
    odrzucony odrzucona odrzucone wycofany wycofana zamítnuto elutasítva reddedildi отклонено \
    отклонён отозвано отменено відхилено \
    拒绝 拒絕 否决 否決 驳回 撤回 放弃 取消 却下 棄却 拒否 不採用 取り下げ 見送り 거부 거절 기각 반려 철회";
const SUPERSEDED: &str = "superseded superceded supersed replaced deprecated obsolete obsoleted \
    rolled_back undone retired reverted reversed revoked rescinded repealed overruled overridden archived outdated \
    expired removed inactive historic historical discontinued moot \
    abgelöst veraltet überholt aufgehoben archiviert remplacée obsolète déprécié \
    dépréciée caduc caduque reemplazado reemplazada sustituido sustituida superado superada \
    obsoleto obsoleta deprecado deprecada substituído substituída depreciado descontinuado \
    sostituito sostituita superato superata deprecato vervangen verouderd vervallen ersatt \
    föråldrad erstattet utdatert korvattu vanhentunut zastąpiony zastąpiona zastąpione \
    przestarzały nahrazeno zastaralé заменено заменён устарело устарел замінено застаріло \
    废弃 廢棄 弃用 棄用 废止 过时 作废 廃止 非推奨 廃棄 破棄 失効 폐기 폐지 사용_중단";
/// Without its accent, "remplacé" is "remplace".
const REPLACE: &str = "ersetzt remplace 取代 替代 替换 置換 置き換え 置換え 대체";
const AMENDED: &str = "amended revised updated extended refined modified clarified complemented \
    ergänzt geändert erweitert amendé amendée modifié modifiée enmendado modificado modificada \
    emendado gewijzigd изменено дополнено 修订 修正 改訂 改定 개정 수정";
const REPLACES: &str = "supersedes supercedes supersede superseding replaces replacing obsoletes \
    overrides overrules deprecates retires reverses reemplaza sustituye substitui \
    sostituisce vervangt ersätter erstatter korvaa zastępuje nahrazuje заменяет замінює";
const AMENDS: &str = "amends amending revises enmienda wijzigt";
const PARTLY: &str = "partly partially partial in_part part parts portion portions section \
    sections mostly largely teilweise partiellement en_partie parcialmente en_parte parzialmente \
    gedeeltelijk deels delvis osittain częściowo částečně частично частково 部分 一部 일부 부분";
const NOT: &str = "not never no_longer non nicht pas no não niet inte ikke nie не 未 不 非 미";
const CONDITION: &str = "conditionally conditional provisionally tentatively in_principle \
    subject_to if unless until once when assuming maybe probably vorläufig unter_vorbehalt \
    sous_réserve 有条件 条件付 仮 暂 暫定 조건부";
const AGENT: &str = "by in_favor_of in_favour_of durch von par por pelo pela da dal dalla door av \
    af przez 被 由 により によって され られ 의해 됨 되었";
const PREPOSITION: &str = "on at in as of with per via after following since from for regarding \
    am im mit le avec el em com il op";
const WORK: &str = "implementation rollout migration release deployment adoption";
const FILLERS: &str = "this the a an it is are was were has have been being be now currently still later \
    then subsequently but and also yet formally officially fully entirely wholly adr decision record document \
    guide spec status update edit note warning important caution danger attention info \
    jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july \
    august september october november december st nd rd th \
    diese dieser wurde ist noch cette est esta fue foi 已 经 經 本 此 済 済み た ました 年 月 日";

pub static VOCABULARY: LazyLock<Vocabulary<StatusWord>> = LazyLock::new(|| {
    Vocabulary::new(&[
        (StatusWord::Replaces, REPLACES),
        (StatusWord::Amends, AMENDS),
        (StatusWord::Accepted, ACCEPTED),
        (StatusWord::Current, CURRENT),
        (StatusWord::Built, BUILT),
        (StatusWord::Open, OPEN),
        (StatusWord::Stage, STAGE),
        (StatusWord::Underway, UNDERWAY),
        (StatusWord::Rejected, REJECTED),
        (StatusWord::Superseded, SUPERSEDED),
        (StatusWord::Replace, REPLACE),
        (StatusWord::Amended, AMENDED),
        (StatusWord::Partly, PARTLY),
        (StatusWord::Not, NOT),
        (StatusWord::Condition, CONDITION),
        (StatusWord::Agent, AGENT),
        (StatusWord::Preposition, PREPOSITION),
        (StatusWord::Work, WORK),
        (StatusWord::Filler, FILLERS),
    ])
});

static KEYS: LazyLock<Vocabulary<bool>> =
    LazyLock::new(|| Vocabulary::new(&[(true, sections::STATUS), (false, KEY_FILLERS)]));

pub fn is_status_key(key: &str) -> bool {
    if key.len() > 40 {
        return false;
    }
    let mut terms = KEYS.terms(&name_words(key));
    terms.retain(|term| term.meaning != Some(false) && !is_number(&term.text));
    // "Status / Statut" is one key in two languages.
    !terms.is_empty() && terms.iter().all(|term| term.meaning == Some(true))
}

/// The terms in `text`, without fillers and numbers.
pub fn significant(text: &str) -> Vec<Term<StatusWord>> {
    let mut terms = VOCABULARY.terms(&words(text));
    terms.retain(|term| !is_number(&term.text) && term.meaning != Some(StatusWord::Filler));
    terms
}

pub fn opens_with_status(text: &str) -> bool {
    let first = significant(text).first().and_then(|term| term.meaning);
    first.is_some_and(|word| word.is_status() || word == StatusWord::Partly)
}

/// Whether `text` is only a status, such as "Rejected" or "Accepted (2024-01-05)".
pub fn is_bare_status(text: &str) -> bool {
    use StatusWord::*;
    let is_status = |term: &Term<StatusWord>| {
        matches!(term.meaning, Some(Accepted | Open | Rejected | Superseded))
    };
    text.len() <= 60 && matches!(&significant(text)[..], [only] if is_status(only))
}
