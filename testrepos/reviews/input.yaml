plan_dir: plan
task: Fix the repeated rows on page 0 of /orders.
metis_envelope:
  reviewer: metis
  verdict: SAFE
  confidence: HIGH
  summary: The task is unambiguous. There are no breaking changes.
  findings: []
momus_envelope:
  reviewer: momus
  verdict: SAFE
  confidence: HIGH
  summary: The phases follow from one another; phase 3's guard needs only what phase 2 isolates.
  findings: []
redteam_security_envelope:
  reviewer: redteam-security
  verdict: SAFE
  confidence: MEDIUM
  summary: Nothing new is exposed. Deployment is behind an existing route, with no migration.
  findings: []
redteam_scope_envelope:
  reviewer: redteam-scope
  verdict: CAUTION
  confidence: HIGH
  summary: Mild drift.
  findings:
    - severity: MINOR
      category: scope
      summary: Logging each offset goes beyond the fix.
      suggestion: Watch the pagination error rate for 48h instead.
      evidence: {plan_file: phase-02-isolate-root-cause.md, line_range: n/a}
redteam_assumptions_envelope:
  reviewer: redteam-assumptions
  verdict: CAUTION
  confidence: HIGH
  summary: One assumption needs checking.
  findings:
    - severity: MAJOR
      category: assumption
      summary: The plan assumes that cursor state is server-side, which SSR routes may not hold to.
      suggestion: Confirm in staging that page 0 returns unique rows.
      evidence:
        plan_file: phase-02-isolate-root-cause.md
        line_range: 12-15
