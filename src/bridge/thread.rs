//! An issue's comments, and what the bridge has said in them.
//!
//! Each of the bridge's comments starts with a hidden mark. The marks tell a later pass which commands have
//! had a reply, so that no command is carried out or answered twice.

use std::fmt;

use super::commands::{self, CommentCommand};
use super::markup;
use super::tracker::{Comment, ForgeIssue, Tracker};
use crate::base::Result;

/// The hidden mark on one of the bridge's comments. `up_to` is the id of the last command that it replies to.
#[derive(Debug, Clone, PartialEq)]
pub enum CommentMark {
    Refused {
        command: u64,
    },
    Proposed {
        up_to: u64,
        pull: u64,
    },
    Rejected {
        pull: u64,
    },
    /// `outcome` identifies the result that was reported, so that a later change to the result is noticed.
    Closed {
        up_to: u64,
        outcome: String,
    },
    /// A comment that replies to no command, and is posted only once.
    Remark(String),
}

pub struct Thread {
    pub issue: ForgeIssue,
    pub comments: Vec<Comment>,
    /// Oldest first.
    marks: Vec<CommentMark>,
    /// The comment id of the last command that has been carried out, or 0 if there is none.
    pub carried_out: u64,
}

impl CommentMark {
    fn parse(text: &str, comment: u64) -> Option<Self> {
        let number = |word: &str| word.parse().ok();
        Some(match text.split(' ').collect::<Vec<_>>()[..] {
            ["refused", command] => Self::Refused { command: number(command)? },
            ["proposed", up_to, pull] => {
                Self::Proposed { up_to: number(up_to)?, pull: number(pull)? }
            }
            ["rejected", pull] => Self::Rejected { pull: number(pull)? },
            ["closed", up_to, outcome] => {
                Self::Closed { up_to: number(up_to)?, outcome: outcome.into() }
            }
            ["closed"] => Self::Closed { up_to: comment, outcome: String::new() },
            _ => Self::Remark(text.to_owned()),
        })
    }
}

impl fmt::Display for CommentMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused { command } => write!(f, "refused {command}"),
            Self::Proposed { up_to, pull } => write!(f, "proposed {up_to} {pull}"),
            Self::Rejected { pull } => write!(f, "rejected {pull}"),
            Self::Closed { up_to, outcome } => write!(f, "closed {up_to} {outcome}"),
            Self::Remark(name) => f.write_str(name),
        }
    }
}

impl Thread {
    pub fn read(tracker: &Tracker, issue: ForgeIssue) -> Result<Self> {
        let comments =
            if issue.comments == 0 { Vec::new() } else { tracker.comments(issue.number)? };
        let mut marks = Vec::new();
        for comment in &comments {
            // The account that opened the issue may have been replaced since.
            if let Some(text) = markup::mark_of(&comment.body)
                && (comment.author.login == issue.author.login
                    || tracker.is_trusted(&comment.author)?)
            {
                marks.extend(CommentMark::parse(text, comment.id));
            }
        }
        Ok(Self { issue, comments, marks, carried_out: 0 })
    }

    /// The commands that have had no reply, oldest first.
    pub fn open_commands(&self) -> Vec<(Comment, CommentCommand)> {
        let is_open = |comment: &&Comment| {
            comment.id > self.replied_up_to()
                && !self.has(&CommentMark::Refused { command: comment.id })
        };
        let open = self.comments.iter().filter(is_open);
        open.filter_map(|comment| Some((comment.clone(), commands::parse(&comment.body)?)))
            .collect()
    }

    pub fn replied_up_to(&self) -> u64 {
        let up_to = |mark: &CommentMark| match mark {
            CommentMark::Proposed { up_to, .. } | CommentMark::Closed { up_to, .. } => *up_to,
            _ => 0,
        };
        self.marks.iter().map(up_to).max().unwrap_or(0)
    }

    /// The pull request that a reply is waiting in, according to the bridge's comments.
    pub fn awaited_pull(&self) -> Option<u64> {
        self.marks.iter().fold(None, |awaited, mark| match mark {
            CommentMark::Proposed { pull, .. } => Some(*pull),
            CommentMark::Rejected { .. } | CommentMark::Closed { .. } => None,
            _ => awaited,
        })
    }

    pub fn last_outcome(&self) -> Option<&str> {
        self.marks.iter().rev().find_map(|mark| match mark {
            CommentMark::Closed { outcome, .. } => Some(&**outcome),
            _ => None,
        })
    }

    pub fn has(&self, mark: &CommentMark) -> bool {
        self.marks.contains(mark)
    }

    pub fn shows(&self, words: &str) -> bool {
        self.issue.body.contains(words) || self.comments.iter().any(|one| one.body.contains(words))
    }

    pub fn say(&mut self, tracker: &Tracker, mark: CommentMark, words: &str) -> Result<()> {
        tracker.comment(self.issue.number, &markup::marked(&mark.to_string(), words))?;
        self.marks.push(mark);
        Ok(())
    }
}
