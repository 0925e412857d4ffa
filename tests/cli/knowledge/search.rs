//! Search by meaning, with a model that knows a few words, and with the real one where it can be had.

use std::time::{Duration, Instant};

use serde_json::{Map, json};

use crate::harness::*;

/// It shares no word with the record that answers it.
const PARAPHRASE: &str = "'When are trails purged?'";
const RETENTION_RECORD: (&str, &str) =
    ("adr/0001-keeping.md", "# Keeping\n\nAudit logs expire in a year.\n");

/// Writes a BERT with no layers, in which the words of each of these groups mean the same.
pub fn small_model(repo: &Repo, name: &str) -> String {
    let groups = ["[UNK]", "trails logs", "purged expire", "brokers queue", name];
    let words =
        groups.iter().zip(0..).flat_map(|(words, id)| words.split(' ').map(move |word| (word, id)));
    let (vocabulary, meanings): (Map<_, _>, Vec<usize>) =
        words.zip(0..).map(|((word, meaning), id)| ((word.to_owned(), json!(id)), meaning)).unzip();
    let width = 2 * groups.len();
    let row = |meaning: usize| {
        (0..width)
            .map(move |at| if at / 2 == meaning && meaning > 0 { [1.0, -1.0][at % 2] } else { 0.0 })
    };
    let tensors: [(&str, Vec<usize>, Vec<f32>); 5] = [
        (
            "word_embeddings.weight",
            vec![meanings.len(), width],
            meanings.iter().copied().flat_map(row).collect(),
        ),
        ("position_embeddings.weight", vec![128, width], vec![0.0; 128 * width]),
        ("token_type_embeddings.weight", vec![1, width], vec![0.0; width]),
        ("LayerNorm.weight", vec![width], vec![1.0; width]),
        ("LayerNorm.bias", vec![width], vec![0.0; width]),
    ];
    let mut header = Map::new();
    let mut data = Vec::new();
    for (name, shape, values) in tensors {
        let offsets = [data.len(), data.len() + 4 * values.len()];
        data.extend(values.into_iter().flat_map(f32::to_le_bytes));
        header.insert(
            format!("embeddings.{name}"),
            json!({"dtype": "F32", "shape": shape, "data_offsets": offsets}),
        );
    }
    let folder = repo.beside(name);
    let header = json!(header).to_string();
    folder.write(
        "model.safetensors",
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat(),
    );
    let config = json!({"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 0, "num_attention_heads": 1, "layer_norm_eps": 1e-12});
    folder.write("config.json", config.to_string());
    let model = json!({"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"});
    let tokenizer = json!({"version": "1.0", "added_tokens": [], "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"}, "model": model});
    folder.write("tokenizer.json", tokenizer.to_string());
    quoted(&folder.path.to_string_lossy())
}

fn found(repo: &Repo, question: &str) -> Vec<String> {
    column(&repo.json(&format!("lookup {question}"))["passages"], "citation")
}

fn with_records() -> Repo {
    let repo = Repo::new();
    repo.commit(&[
        RETENTION_RECORD,
        ("adr/0002-jobs.md", "# Jobs\n\nWe use RabbitMQ as the queue.\n"),
    ]);
    repo
}

#[test]
fn a_model_finds_what_shares_no_word_and_never_answers() {
    let repo = with_records();
    assert!(found(&repo, PARAPHRASE).is_empty());
    repo.run("status").prints("`git oracle setup search`");

    let model = small_model(&repo, "small");
    repo.run(&format!("setup search --from {model} --dry-run")).prints("Would install");
    assert!(repo.json("status")["search"].is_null());
    repo.run(&format!("setup search --from {model}")).exits(0).prints("Embedded 4 passages");
    assert_eq!(found(&repo, PARAPHRASE), ["adr/0001-keeping"]);
    let verdict = repo.verdict(PARAPHRASE);
    assert_eq!(
        (&verdict["verdict"], column(&verdict["related"], "citation")),
        (&json!("INSUFFICIENT"), found(&repo, PARAPHRASE))
    );

    repo.run("setup search").exits(0).prints("Unchanged: the search model small");
    repo.run("setup search --remove").prints("Removed");
    assert!(found(&repo, PARAPHRASE).is_empty());
}

#[test]
fn a_change_costs_only_itself_and_another_model_starts_afresh() {
    let repo = with_records();
    repo.git(&format!("config oracle.search.model {}", small_model(&repo, "small")));
    let embedded = || repo.json("setup search")["embedded"].take();
    assert_eq!(embedded(), 4);
    repo.commit(&[(RETENTION_RECORD.0, &format!("{}\nBackups do not.\n", RETENTION_RECORD.1))]);
    assert_eq!(repo.json("status")["search"], json!({"model": "small", "backlog": 1}));
    assert_eq!([embedded(), embedded()], [1, 0]);
    repo.git(&format!("config oracle.search.model {}", small_model(&repo, "other")));
    assert_eq!(embedded(), 5);
}

#[test]
fn a_few_passages_are_embedded_at_once_and_many_in_the_background() {
    let repo = with_records();
    repo.git(&format!("config oracle.search.model {}", small_model(&repo, "small")));
    assert_eq!(found(&repo, PARAPHRASE), ["adr/0001-keeping"]);

    let rules: String = (0..40).map(|number| format!("- Rule {number} holds.\n")).collect();
    repo.commit(&[("AGENTS.md", &rules)]);
    assert_eq!(repo.json("status")["search"]["backlog"], 40);
    assert_eq!(found(&repo, "'Which rule holds?'")[0], "doc/AGENTS.md");
    let deadline = Instant::now() + Duration::from_secs(120);
    while repo.json("status")["search"]["backlog"] != 0 {
        assert!(Instant::now() < deadline, "the backlog stays");
    }
}

#[test]
fn a_broken_model_is_a_warning_that_a_proved_answer_never_meets() {
    let repo = with_records();
    let model = small_model(&repo, "small");
    repo.git(&format!("config oracle.search.model {model}"));
    repo.beside("small").write("model.safetensors", "cut short");
    assert_eq!(repo.run("ask 'Which queue do we use?'").prints("ANSWER").stderr, "");
    repo.run("lookup 'When do audit logs expire?'")
        .exits(0)
        .prints("adr/0001-keeping")
        .complains("by words alone");

    repo.git("config --unset oracle.search.model");
    repo.run(&format!("setup search --from {model}")).exits(128).complains("cannot load");
    repo.run("setup search --from ..").exits(2).complains("config.json");
    assert!(repo.json("status")["search"].is_null());
}

#[test]
fn a_download_must_have_the_pinned_checksum() {
    let repo = with_records();
    let (url, server) = serve(vec![("200 OK", "{}".to_owned())]);
    let mut setup = repo.oracle("setup search");
    setup.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", url).env("HF_TOKEN", "test-token");
    Run::of(&mut setup).exits(128).complains("another checksum");
    let request = server.join().unwrap().remove(0);
    assert_has(&request, "/all-MiniLM-L6-v2/resolve/1110a243");
    assert_has(&request, "Bearer test-token");
    assert!(repo.json("status")["search"].is_null());
}

#[test]
fn an_agent_is_set_up_even_if_the_model_cannot_be_had() {
    let repo = with_records();
    repo.run("setup claude").exits(0).complains("HF_HUB_OFFLINE is set");
    assert_eq!(repo.run("setup claude --no-search").exits(0).stderr, "");
}

#[test]
#[ignore = "needs the real model, whose folder .ci/run gives as SEARCH_MODEL"]
fn the_real_model_finds_a_paraphrase() {
    let repo = with_records();
    repo.ok(&format!("setup search --from {}", quoted(&std::env::var("SEARCH_MODEL").unwrap())));
    assert_eq!(found(&repo, "'Which message broker runs async tasks?'"), ["adr/0002-jobs"]);
    let citing = |question| {
        let asked = format!("'{question}' --cite adr/0001-keeping --quote 'expire in a year'");
        repo.verdict(&asked)["authority"].take()
    };
    assert_eq!(citing("When are access records purged?"), "binding");
    assert_eq!(citing("What colour is the logo?"), "advisory");
}

#[test]
fn a_quote_that_shares_no_word_binds_once_a_model_finds_it() {
    let repo = with_records();
    let citing = |question: &str| {
        let asked = format!("{question} --cite adr/0001-keeping --quote 'expire in a year'");
        repo.verdict(&asked)["authority"].take()
    };
    assert_eq!(citing(PARAPHRASE), "advisory");
    repo.git(&format!("config oracle.search.model {}", small_model(&repo, "small")));
    assert_eq!([citing(PARAPHRASE), citing("'Which brokers?'")], ["binding", "advisory"]);
}
