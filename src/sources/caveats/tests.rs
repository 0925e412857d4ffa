//! Tests of which text in a record is binding, depending on its position.

use crate::sources::{FileContext, Passage, Role, SourceFile, TeamWords};

const SENTENCE: &str = "Thumbnails go to a bucket.";

/// `@` in `text` stands for the sentence.
fn passage(path: &str, text: &str) -> Passage {
    let text = text.replace('@', SENTENCE);
    let file = SourceFile { path, context: &FileContext::default(), words: &TeamWords::default() };
    let mut passages = file.read(&text, None).unwrap().into_iter().flat_map(|d| d.passages);
    passages.find(|passage| passage.own_text().contains(SENTENCE)).expect(&text)
}

/// The sentence's passage, in a record whose decision section continues with `rest`.
fn in_record(extension: &str, rest: &str) -> Passage {
    let opening = match extension {
        "rst" => "Media\n=====\n\nDecision\n--------\n\nUploads are scanned.\n\n",
        "adoc" => "= Media\n\n== Decision\n\nUploads are scanned.\n\n",
        _ => "# Media\n\n## Decision\n\nUploads are scanned.\n\n",
    };
    passage(&format!("adr/1-media.{extension}"), &format!("{opening}{rest}\n"))
}

#[track_caller]
fn assert_binds(passage: &Passage, case: &str) {
    assert!(passage.role.states_a_position() && passage.caveat.is_none(), "{case}: {passage:?}");
}

#[track_caller]
fn assert_advisory(passage: &Passage, name: &str, case: &str) {
    let names_it = passage.caveat.as_ref().is_some_and(|why| why.contains(name));
    assert!(names_it && passage.role == Role::Detail, "{case}: {passage:?}");
}

#[test]
fn what_is_not_understood_is_advisory_and_the_reason_names_it() {
    for (extension, rest, name) in [
        ("md", "## Elenenler\n\n@", "Elenenler"),
        ("md", "## Інші шляхи\n\n### Бакет\n\n#### Рішення\n\n@", "Інші шляхи"),
        ("md", "### Plan B\n\n@", "Plan B"),
        ("md", "## Proposed solution\n\n@", "Proposed solution"),
        ("md", "## Karar matrisi\n\n@", "Karar matrisi"),
        ("md", "## Decision options\n\n@", "Decision options"),
        ("md", "## Rationale\n\n### Elenenler\n\n@", "Elenenler"),
        ("md", "## Elenenler\n\nWe decided on this. @", "Elenenler"),
        ("md", "##Elenenler\n@", "Elenenler"),
        ("md", "**Elenenler**\n\n@", "Elenenler"),
        ("md", "__Elenenler:__\n@", "Elenenler"),
        ("md", "**Elenenler**\n\n**Note**\n\n- @", "Elenenler"),
        ("md", "- **Reddedildi:** @", "Reddedildi"),
        ("md", "> **Elenenler:** @", "Elenenler"),
        ("md", "> ### Elenenler\n>\n> @", "Elenenler"),
        ("md", "> [!NOTE] Elenenler\n>\n> @", "Elenenler"),
        (
            "md",
            "<details>\n<summary>Elenenler</summary>\n\n### One\n\n@\n\n</details>",
            "Elenenler",
        ),
        ("md", "<div class=\"gone\">\n\n<div>\n\nA.\n\n</div>\n\n@\n\n</div>", "gone"),
        ("md", "!!! note \"Elenenler\"\n\n    @", "Elenenler"),
        ("md", "??? failure\n    @", "failure"),
        ("md", ":::tip[Elenenler]\n\n@\n\n:::", "Elenenler"),
        ("mdx", "<Callout title=\"Elenenler\">\n\n@\n\n</Callout>", "Elenenler"),
        ("rst", "Elenenler\n---------\n\n@", "Elenenler"),
        ("rst", ".. rubric:: Elenenler\n\nOne.\n\n@", "Elenenler"),
        ("rst", ".. sidebar:: Elenenler\n\n   .. note::\n\n      @", "Elenenler"),
        ("rst", ".. deprecated:: 3\n   @", "deprecated"),
        ("rst", ".. rst-class:: gone\n\n@", "gone"),
        ("rst", ".. list-table:: Elenenler\n\n   * - @\n     - No", "Elenenler"),
        ("rst", ":gone:`@`", "gone"),
        ("adoc", ".Elenenler\n@", "Elenenler"),
        ("adoc", ".Elenenler\n* One\n** Two\n* @", "Elenenler"),
        ("adoc", ".Elenenler\n[NOTE]\n====\nOne.\n\n@\n====", "Elenenler"),
        ("adoc", "****\n@\n****", "sidebar"),
        ("adoc", "[.gone]\n--\n@\n--", "gone"),
        ("adoc", "[.gone]#@#", "gone"),
        ("adoc", "*Elenenler*\n\n@", "Elenenler"),
        ("adoc", "==Elenenler\n\n@", "Elenenler"),
    ] {
        assert_advisory(&in_record(extension, rest), name, rest);
    }
}

#[test]
fn a_decisions_text_the_subsections_that_it_leads_into_and_its_consequences_bind() {
    for (extension, rest) in [
        ("md", "@"),
        ("md", "For the rest:\n\n### Depolama\n\n#### Küçük resimler\n\n@"),
        ("md", "## Consequences\n\n@"),
        ("md", "- **Storage:** @"),
        ("md", "**Nothing is kept on disk.**\n\n@"),
        ("md", "> @"),
        ("md", "> [!IMPORTANT]\n> @"),
        ("md", "> **Note:** @"),
        ("md", "#12 asked for it.\n\n@"),
        ("md", "<Name>\n\n@"),
        ("md", "**Elenenler**\n\nOne.\n\n### Rationale\n\n@"),
        ("md", "> **Elenenler**\n> One.\n\n@"),
        ("md", "<details><summary>Elenenler</summary>\n\nOne.\n\n</details>\n\n@"),
        ("md", ":::danger Elenenler\nOne.\n:::\n\n@"),
        ("md", "!!! failure\n\n    One.\n\n@"),
        ("rst", ".. note:: @"),
        ("rst", ".. topic:: Elenenler\n\n   One.\n\n@"),
        ("rst", "See :ref:`the media guide` and :class:`Bucket`. @"),
        ("adoc", "[NOTE]\n====\n@\n===="),
        ("adoc", "[[storage]]\n[#id]\n@"),
        ("adoc", ".Elenenler\n====\nOne.\n====\n\n@"),
        ("adoc", ".Elenenler\n* One\n\n@"),
        ("adoc", "[cols=\"1,2\",options=\"header\"]\n|===\n|A |B\n\n|Media |@\n|==="),
    ] {
        assert_binds(&in_record(extension, rest), rest);
    }
}

#[test]
fn a_frame_that_is_struck_or_named_as_rejected_states_nothing_in_any_kind() {
    for (path, text) in [
        ("CONTRIBUTING.rst", ".. admonition:: Rejected ideas\n\n   @"),
        ("CONTRIBUTING.adoc", "[.line-through]\n@"),
        ("AGENTS.md", "<del>\n\n@\n\n</del>"),
    ] {
        assert_eq!(passage(path, text).role, Role::Option, "{text}");
    }
}

#[test]
fn a_decision_section_is_found_however_it_is_marked() {
    for form in [
        "# Media\n\nOLD\n\n## Decision\n\n**Object storage**\n\nNEW\n",
        "# Media\n\n## Elenenler\n\nOLD\n\n## Karar sonucu\n\nNEW\n",
        "# Media\n\nOLD\n\n## Decision\n\n### Storage\n\nNEW\n",
        "# Media\n\n## Motifs de la décision\n\nOLD\n\n## Résultat de la décision\n\nNEW\n",
        "#Media\n#Elenenler\nOLD\n#Karar\nNEW\n",
        "# Media\n\n## Storage\n\nOLD\n\n### Decision\n\nNEW\n",
        "# Media\n\n## Elenenler\n\nOLD\n\n## Sonuç\n\nChosen option: two.\n\nNEW\n",
        "# Media\n\n**Decision:** Two things.\n\n- First: NEW\n\n**Elenenler:** OLD\n",
        "Media\n\nCONTEXT\n\nOLD\n\nDECISION\n\nNEW\n",
    ] {
        let at = |mark, other| passage("adr/1-x.md", &form.replace(mark, "@").replace(other, "A."));
        assert_binds(&at("NEW", "OLD"), form);
        assert_advisory(&at("OLD", "NEW"), "", form);
    }
}

#[test]
fn a_guide_and_a_record_with_no_decision_section_bind_throughout() {
    for (path, text) in [
        ("AGENTS.md", "# Rules\n\n## Decision\n\nAsk.\n\n## Media\n\n**Images**\n\n@"),
        ("adr/1-x.md", "# Media\n\n## How\n\n**Images**\n\n@"),
        ("adr/1-x.md", "# Media\n\n## How\n\n@\n\n### Moving\n\n**Outcome**\n\nIt is quick."),
        ("adr/1-x.md", "# Media\n\nDecision: approved\n\n@"),
        ("rfcs/0001-x.md", "# Media\n\n## Design\n\n@\n\n### Outcome\n\nIt is quick."),
    ] {
        assert_binds(&passage(path, text), text);
    }
}
