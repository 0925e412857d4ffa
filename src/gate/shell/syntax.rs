//! Walks bash's syntax, and lists every simple command and redirect in it.

use brush_parser::ast::{
    self, AndOr, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item,
    CompoundCommand, CompoundList, ExtendedTestExpr, IoFileRedirectKind, IoFileRedirectTarget,
    IoRedirect,
};
use brush_parser::{Parser, ParserOptions};

use super::effect::Sweep;
use super::effect::{Access, Effect, Fit, FolderChange, Invocation};
use super::heredocs;
use super::names::is_listed;
use super::walker::Walker;
use super::word::ShellWord;
use crate::base::limits;

/// Each of these tokens may make the parser recurse one level deeper.
const OPENERS: [&str; 10] = ["(", "{", "if", "do", "case", "!", "while", "until", "&&", "||"];
const MOST_OPENERS: usize = 2000;
const KEYWORDS: &str = "if then elif else fi while until do done ! { }";
/// The most `cd`s that are followed. More are rare, and each one doubles the number of possible folders.
const ROUTE_STEPS: usize = 6;
/// A loop over more words than this is walked once, with its variable unknown.
const LOOP_WORDS: usize = 16;
/// Stands for each file that `find` or `xargs` inserts in a command. Such a path starts with a folder, so it
/// is never an option.
pub const FOUND: &str = "./{}";

impl Walker {
    pub fn acts_of(line: &str, root: &str) -> Vec<Effect> {
        let fresh = || Self { root: root.to_owned(), ..Self::default() };
        let (plain, messages) = heredocs::without_messages(line);
        let mut walker = fresh();
        walker.script(&plain);
        if walker.stand_ins != messages {
            walker = fresh();
            walker.script(line);
        }
        if line.contains(|c: char| c.is_control() && !"\n\t".contains(c)) {
            walker.unclear("it holds a control character");
        }
        if let Some(name) = walker.expanded.first() {
            walker.add(Effect::Doubt(format!("${name} may hold a secret")));
        }
        if walker.is_lost {
            lose_the_way(&mut walker.acts);
        }
        walker.acts
    }

    pub fn add(&mut self, act: Effect) {
        self.acts.push(act);
    }

    pub fn unclear(&mut self, why: &str) {
        self.add(Effect::Unclear(why.to_owned()));
    }

    pub fn file(&mut self, path: ShellWord, access: Access) {
        let is_stream = path.is_fixed()
            && (is_listed("/dev/null /dev/stdout /dev/stderr", &path.text)
                || matches!(access, Access::Read | Access::Peek)
                    && is_listed("/dev/stdin /dev/zero /dev/urandom", &path.text));
        if let Some(found) = self.found.clone().filter(|_| path.text == FOUND) {
            self.sweep(found, access);
        } else if !is_stream {
            self.add(Effect::File { path, access, route: self.route.clone() });
        }
    }

    pub fn sweep(&mut self, mut sweep: Sweep, access: Access) {
        if let Some(found) =
            self.found.clone().filter(|_| sweep.folders.iter().any(|folder| folder.text == FOUND))
        {
            sweep.folders.retain(|folder| folder.text != FOUND);
            sweep.folders.extend(found.folders);
        }
        self.add(Effect::Sweep { sweep, access, route: self.route.clone() });
    }

    pub fn enter(&mut self, folder: ShellWord, is_sure: bool) {
        self.is_lost |= self.loops > 0 || self.route.len() == ROUTE_STEPS;
        if self.route.len() < ROUTE_STEPS {
            self.route.push(FolderChange { folder, is_sure });
        }
    }

    /// Walks a subshell. A `cd` inside has no effect after the subshell ends.
    pub fn subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let route = self.route.clone();
        let loops = std::mem::take(&mut self.loops);
        walk(self);
        (self.route, self.loops) = (route, loops);
    }

    pub fn deeper(&mut self, walk: impl FnOnce(&mut Self)) {
        if self.depth == limits::NESTING {
            return self.unclear("it is nested too deeply");
        }
        self.depth += 1;
        walk(self);
        self.depth -= 1;
    }

    /// Walks a script. A script that does not parse is never approved, but its pieces are checked for
    /// denials.
    pub fn script(&mut self, text: &str) {
        self.deeper(|walker| {
            if walker.parsed(text) {
                return;
            }
            walker.unclear("it does not parse as bash");
            for piece in text.split([';', '&', '|', '\n', '(', ')', '`']) {
                let words = piece.split_whitespace().skip_while(|word| is_listed(KEYWORDS, word));
                if !walker.parsed(piece) {
                    walker
                        .parsed(&words.collect::<Vec<_>>().join(" ").replace(['"', '\'', '$'], ""));
                }
            }
        });
    }

    fn parsed(&mut self, text: &str) -> bool {
        let is_tame = OPENERS.iter().map(|opener| text.matches(opener).count()).sum::<usize>()
            <= MOST_OPENERS;
        let parse = || Parser::new(text.as_bytes(), &ParserOptions::default()).parse_program();
        // The parser panics on some here-documents that are never closed.
        let Some(Ok(Ok(program))) = is_tame.then(|| std::panic::catch_unwind(parse)) else {
            return false;
        };
        if text.contains(")#") {
            self.unclear("a `#` in it may or may not start a comment");
        }
        let outer = std::mem::replace(&mut self.source, text.to_owned());
        program.complete_commands.iter().for_each(|list| self.list(list));
        self.source = outer;
        true
    }

    fn list(&mut self, list: &CompoundList) {
        for ast::CompoundListItem(chain, _) in &list.0 {
            // What follows `cd a &&` runs in `a` or not at all.
            let first = self.route.len();
            let mut start = first;
            let mut is_reached = true;
            self.pipeline(&chain.first);
            let mut last = &chain.first;
            for link in &chain.additional {
                let (AndOr::And(next) | AndOr::Or(next)) = link;
                let is_and = matches!(link, AndOr::And(_));
                if !is_and {
                    self.route.iter_mut().skip(first).for_each(|step| step.is_sure = false);
                } else if is_reached && is_cd(last) && self.route.len() == start + 1 {
                    self.route[start].is_sure = true;
                }
                (start, is_reached, last) = (self.route.len(), is_and, next);
                self.pipeline(next);
            }
            self.route.iter_mut().skip(first).for_each(|step| step.is_sure = false);
        }
    }

    fn pipeline(&mut self, pipeline: &ast::Pipeline) {
        self.listed = None;
        for command in &pipeline.seq {
            let is_simple = matches!(command, Command::Simple(_));
            self.piped = self.listed.take().filter(|_| is_simple);
            self.command(command);
            self.listed.take_if(|_| !is_simple);
        }
        (self.listed, self.piped) = (None, None);
    }

    fn command(&mut self, command: &Command) {
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, redirects) => {
                self.redirects(redirects);
                self.compound(compound);
            }
            Command::Function(ast::FunctionDefinition { body, .. }) => {
                self.unclear("it defines a function, which may stand in for any program");
                self.redirects(&body.1);
                self.compound(&body.0);
            }
            Command::ExtendedTest(test, redirects) => {
                self.redirects(redirects);
                self.test(&test.expr);
            }
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::Arithmetic(command) => {
                // Bash reads `( (a) )` as two subshells, but the parser reads it as arithmetic.
                self.arithmetic(&command.expr.value);
                if command.expr.value.contains(char::is_alphabetic) {
                    self.subshell(|walker| walker.script(&command.expr.value));
                }
            }
            CompoundCommand::ArithmeticForClause(clause) => {
                let expressions = [&clause.initializer, &clause.condition, &clause.updater];
                expressions
                    .into_iter()
                    .flatten()
                    .for_each(|expression| self.arithmetic(&expression.value));
                self.repeated(&[&clause.body.list]);
            }
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => {
                self.subshell(|walker| walker.list(&subshell.list))
            }
            CompoundCommand::ForClause(clause) => {
                self.assign(ShellWord::unknown(&format!("{}=…", clause.variable_name)));
                let values: Vec<_> = clause
                    .values
                    .iter()
                    .flatten()
                    .flat_map(|value| self.words(&value.value))
                    .collect();
                let is_plain = |value: &ShellWord| {
                    value.is_known()
                        && !value.text.contains(char::is_whitespace)
                        && (!value.is_fixed() || !value.text.contains(['*', '?', '[']))
                };
                if !(1..=LOOP_WORDS).contains(&values.len())
                    || !values.iter().all(is_plain)
                    || self.bound.len() > 1
                {
                    return self.repeated(&[&clause.body.list]);
                }
                for value in values {
                    self.bound.push((clause.variable_name.clone(), value));
                    self.repeated(&[&clause.body.list]);
                    self.bound.pop();
                }
            }
            CompoundCommand::CaseClause(clause) => {
                self.word(&clause.value.value);
                for case in &clause.cases {
                    case.patterns.iter().for_each(|pattern| drop(self.word(&pattern.value)));
                    case.cmd.iter().for_each(|list| self.list(list));
                }
            }
            CompoundCommand::IfClause(clause) => {
                let others = clause
                    .elses
                    .iter()
                    .flatten()
                    .flat_map(|other| other.condition.iter().chain([&other.body]));
                [&clause.condition, &clause.then]
                    .into_iter()
                    .chain(others)
                    .for_each(|list| self.list(list));
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.repeated(&[&clause.0, &clause.1.list])
            }
            CompoundCommand::Coprocess(coprocess) => {
                coprocess
                    .name
                    .iter()
                    .for_each(|name| self.assign(ShellWord::unknown(&format!("{}=…", name.value))));
                self.subshell(|walker| walker.command(&coprocess.body));
            }
        }
    }

    fn repeated(&mut self, lists: &[&CompoundList]) {
        self.loops += 1;
        lists.iter().for_each(|list| self.list(list));
        self.loops -= 1;
    }

    fn test(&mut self, test: &ExtendedTestExpr) {
        use ast::{BinaryPredicate::*, UnaryPredicate::*};
        match test {
            ExtendedTestExpr::And(one, other) | ExtendedTestExpr::Or(one, other) => {
                [one, other].into_iter().for_each(|test| self.test(test))
            }
            ExtendedTestExpr::Not(inner) | ExtendedTestExpr::Parenthesized(inner) => {
                self.test(inner)
            }
            ExtendedTestExpr::UnaryTest(
                ShellVariableIsSetAndAssigned | ShellVariableIsSetAndNameRef,
                name,
            ) => self.arithmetic(&name.value),
            ExtendedTestExpr::UnaryTest(_, operand) => drop(self.word(&operand.value)),
            ExtendedTestExpr::BinaryTest(
                ArithmeticEqualTo
                | ArithmeticNotEqualTo
                | ArithmeticLessThan
                | ArithmeticLessThanOrEqualTo
                | ArithmeticGreaterThan
                | ArithmeticGreaterThanOrEqualTo,
                left,
                right,
            ) => [left, right].iter().for_each(|side| self.arithmetic(&side.value)),
            ExtendedTestExpr::BinaryTest(_, left, right) => {
                [left, right].iter().for_each(|side| drop(self.word(&side.value)))
            }
        }
    }

    fn simple(&mut self, command: &ast::SimpleCommand) {
        self.with_variables(
            |walker| walker.expand_command(command),
            |walker, (call, input)| {
                if call.words.is_empty() {
                    return call
                        .environment
                        .into_iter()
                        .for_each(|assignment| walker.assign(assignment));
                }
                let listed = Sweep::listed_by(&call.words).filter(|_| call.environment.is_empty());
                walker.invoke(call, &input);
                walker.listed = listed;
            },
        );
    }

    /// Expands a simple command's words, and also returns the text of its here-documents.
    fn expand_command(&mut self, command: &ast::SimpleCommand) -> (Invocation, Vec<String>) {
        let mut environment = Vec::new();
        let mut words = Vec::new();
        let mut input = Vec::new();
        for item in command.prefix.iter().flat_map(|prefix| &prefix.0) {
            environment.extend(self.item(item, &mut input));
        }
        words.extend(
            command
                .word_or_name
                .iter()
                .flat_map(|name| self.words(&name.value))
                .collect::<Vec<_>>(),
        );
        for item in command.suffix.iter().flat_map(|suffix| &suffix.0) {
            words.extend(self.item(item, &mut input));
        }
        // `{name}>file` assigns to `name`, but the parser reads `{name}` as an argument.
        if ["}>", "}<"].iter().any(|redirect| self.source.contains(redirect))
            && words.iter().any(|word| word.text.starts_with('{'))
        {
            self.unclear("a redirect in it assigns a variable");
        }
        (Invocation { environment, words, ..Invocation::default() }, input)
    }

    /// The words that `item` adds to its command. A here-document's text goes to `input`.
    fn item(&mut self, item: &Item, input: &mut Vec<String>) -> Vec<ShellWord> {
        match item {
            Item::IoRedirect(redirect) => {
                input.extend(self.redirect(redirect));
                Vec::new()
            }
            Item::Word(word) => self.words(&word.value),
            Item::AssignmentWord(assignment, word) => {
                if let AssignmentName::ArrayElementName(_, index) = &assignment.name {
                    self.arithmetic(index);
                }
                if matches!(assignment.value, AssignmentValue::Array(_)) && word.value.contains('[')
                {
                    self.unclear("a subscript in it may run a command");
                }
                vec![self.word(&word.value)]
            }
            Item::ProcessSubstitution(_, subshell) => {
                self.subshell(|walker| walker.list(&subshell.list));
                vec![ShellWord::fixed("/dev/null")]
            }
        }
    }

    fn redirects(&mut self, redirects: &Option<ast::RedirectList>) {
        redirects
            .iter()
            .flat_map(|list| &list.0)
            .for_each(|redirect| drop(self.redirect(redirect)));
    }

    /// Walks a redirect. For a here-document or a here-string, returns the text.
    fn redirect(&mut self, redirect: &IoRedirect) -> Option<String> {
        if !matches!(
            redirect,
            IoRedirect::File(
                None | Some(1..),
                IoFileRedirectKind::Write
                    | IoFileRedirectKind::Append
                    | IoFileRedirectKind::DuplicateOutput,
                _
            )
        ) {
            self.piped = None;
        }
        // After such a redirect, `/dev/stdout` may refer to any file that was opened for reading.
        if matches!(
            redirect,
            IoRedirect::File(Some(1..), IoFileRedirectKind::Read, _)
                | IoRedirect::File(_, IoFileRedirectKind::DuplicateInput, _)
        ) {
            self.unclear("it reads on another descriptor than its input");
        }
        let (kind, target) = match redirect {
            IoRedirect::File(
                _,
                kind,
                IoFileRedirectTarget::Filename(word) | IoFileRedirectTarget::Duplicate(word),
            ) => (kind, word),
            IoRedirect::OutputAndError(word, _) => (&IoFileRedirectKind::Write, word),
            IoRedirect::File(_, _, IoFileRedirectTarget::Fd(1 | 2)) => return None,
            IoRedirect::File(_, _, IoFileRedirectTarget::Fd(_)) => {
                self.unclear("it writes to another descriptor than its output");
                return None;
            }
            IoRedirect::File(_, _, IoFileRedirectTarget::ProcessSubstitution(_, subshell)) => {
                self.subshell(|walker| walker.list(&subshell.list));
                return None;
            }
            IoRedirect::HereDocument(_, document) => {
                self.here_document(document, &self.source.clone());
                return Some(document.doc.value.clone());
            }
            IoRedirect::HereString(_, word) => return Some(self.word(&word.value).text),
        };
        let path = self.word(&target.value);
        let is_descriptor = path.is_fixed() && is_listed("1 2 -", &path.text);
        match kind {
            _ if path.text.starts_with("/dev/tcp/") || path.text.starts_with("/dev/udp/") => {
                self.unclear("it opens a network connection")
            }
            IoFileRedirectKind::DuplicateInput | IoFileRedirectKind::DuplicateOutput
                if is_descriptor => {}
            IoFileRedirectKind::DuplicateOutput
                if path.text.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                self.unclear("it writes to another descriptor than its output")
            }
            IoFileRedirectKind::Read | IoFileRedirectKind::DuplicateInput => {
                self.file(path, Access::Read)
            }
            IoFileRedirectKind::DuplicateOutput
                if path.text.contains(['$', '`', '~', '*', '{']) =>
            {
                self.unclear("bash expands the target of `>&` twice")
            }
            _ => self.file(path, Access::Write),
        }
        None
    }
}

fn is_cd(pipeline: &ast::Pipeline) -> bool {
    matches!(&pipeline.seq[..], [Command::Simple(command)] if !pipeline.bang && command.word_or_name.as_ref().is_some_and(|name| name.value == "cd"))
}

/// Marks every route as unknown: after a `cd` that may be repeated, no relative path can be resolved.
fn lose_the_way(effects: &mut [Effect]) {
    for effect in effects {
        match effect {
            Effect::File { route, .. }
            | Effect::Sweep { route, .. }
            | Effect::Git { route, .. } => {
                route.push(FolderChange { folder: ShellWord::unknown("…"), is_sure: false });
            }
            Effect::Run(Invocation { fit: Fit::Understood { effects, .. }, .. }) => {
                lose_the_way(effects)
            }
            _ => {}
        }
    }
}
