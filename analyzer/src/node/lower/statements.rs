//! Statements: blocks, variables, branches and loops.

use oxc_ast::ast::{
    self, BinaryOperator, Declaration, Expression, ForStatementInit, ForStatementLeft, Statement,
};
use oxc_span::GetSpan;

use super::Script;
use crate::code::{Code, Loop, Operator, Pattern};

impl Script<'_> {
    /// The statements of a file or a block. Declarations go into this list itself, where the
    /// evaluator finds the ones that are hoisted.
    pub(super) fn statements(&self, statements: &[Statement<'_>]) -> Vec<Code> {
        let mut steps = Vec::with_capacity(statements.len());
        for statement in statements {
            if let Some(declaration) = statement.as_declaration() {
                self.add_declaration(declaration, &mut steps);
            } else if let Some(declaration) = statement.as_module_declaration() {
                self.add_import_or_export(declaration, &mut steps);
            } else {
                steps.push(self.statement(statement));
            }
        }
        steps
    }

    pub(super) fn add_declaration(&self, declaration: &Declaration<'_>, steps: &mut Vec<Code>) {
        match declaration {
            _ if declaration.declare() => {}
            Declaration::VariableDeclaration(variables) => steps.extend(self.variables(variables)),
            Declaration::FunctionDeclaration(function) => steps.extend(self.hoisted(function)),
            Declaration::ClassDeclaration(class) => steps.push(self.declared_class(class)),
            Declaration::TSEnumDeclaration(constants) => {
                steps.push(Code::declare(constants.id.name, self.enumeration(constants)));
            }
            Declaration::TSModuleDeclaration(namespace) => {
                steps.push(Code::declare(namespace.id.name(), self.namespace(namespace)));
            }
            Declaration::TSImportEqualsDeclaration(import) => self.add_alias(import, steps),
            Declaration::TSTypeAliasDeclaration(_)
            | Declaration::TSInterfaceDeclaration(_)
            | Declaration::TSGlobalDeclaration(_) => {}
        }
    }

    fn statement(&self, statement: &Statement<'_>) -> Code {
        self.nested(statement, || match statement {
            Statement::ExpressionStatement(step) => self.expression(&step.expression),
            Statement::BlockStatement(block) => self.block(block),
            Statement::IfStatement(branch) => Code::branch(
                self.condition(&branch.test),
                self.statement(&branch.consequent),
                branch.alternate.as_ref().map_or(Code::Null, |other| self.statement(other)),
            ),
            Statement::SwitchStatement(switch) => self.switch(switch),
            Statement::TryStatement(attempt) => self.attempt(attempt),
            Statement::LabeledStatement(labelled) => self.statement(&labelled.body),
            Statement::WithStatement(with) => self.statement(&with.body),
            Statement::ForInStatement(each) => {
                let over = self.doubted(self.expression(&each.right));
                repeat(self.loop_variable(&each.left), None, over, self.statement(&each.body))
            }
            Statement::ForOfStatement(each) => {
                let over = self.doubted(self.expression(&each.right));
                repeat(None, self.loop_variable(&each.left), over, self.statement(&each.body))
            }
            Statement::ForStatement(each) => self.counting_loop(each),
            Statement::WhileStatement(each) => self.while_loop(&each.test, &each.body),
            Statement::DoWhileStatement(each) => self.while_loop(&each.test, &each.body),
            Statement::ReturnStatement(exit) => {
                Code::Return(self.optional(exit.argument.as_ref()).into())
            }
            Statement::ThrowStatement(_) => Code::Throw,
            Statement::BreakStatement(_) => Code::Break,
            Statement::ContinueStatement(_) => Code::Continue,
            _ if statement.is_declaration() => {
                Code::Sequence(self.statements(std::slice::from_ref(statement)))
            }
            _ => Code::Null,
        })
    }

    /// A `var` outlives its block, so a block is a scope only if it needs to be.
    fn block(&self, block: &ast::BlockStatement<'_>) -> Code {
        let is_scope = block.body.iter().any(
            |step| matches!(step, Statement::VariableDeclaration(names) if !names.kind.is_var()),
        );
        let steps = self.statements(&block.body);
        if is_scope { Code::Block(steps) } else { Code::Sequence(steps) }
    }

    fn attempt(&self, attempt: &ast::TryStatement<'_>) -> Code {
        let handler = attempt.handler.as_ref().map_or(Code::Null, |catch| self.block(&catch.body));
        let finalizer = attempt.finalizer.as_ref().map_or(Code::Null, |block| self.block(block));
        let outcome = Code::branch(Code::Likely(true), self.block(&attempt.block), handler);
        Code::Sequence(vec![outcome, finalizer])
    }

    fn variables(&self, variables: &ast::VariableDeclaration<'_>) -> impl Iterator<Item = Code> {
        variables.declarations.iter().map(|variable| {
            let name = self.source(variable.id.span());
            let value = variable.init.as_ref().map_or(Code::Null, |value| self.named(name, value));
            Code::Declare {
                pattern: self.pattern(&variable.id),
                declared: self.declared_type(variable.type_annotation.as_deref()).map(Box::new),
                value: value.into(),
            }
        })
    }

    /// A `switch` is a chain of branches, in a loop of one round that `break` can leave.
    fn switch(&self, switch: &ast::SwitchStatement<'_>) -> Code {
        const SUBJECT: &str = "%subject";
        let (mut arms, mut conditions, mut fallback) = (Vec::new(), Vec::new(), Code::Null);
        for case in &switch.cases {
            let mut steps = self.statements(&case.consequent);
            let Some(value) = &case.test else {
                conditions.clear();
                fallback = Code::Sequence(steps);
                continue;
            };
            let (subject, value) = (Code::name(SUBJECT), self.expression(value));
            conditions.push(Code::Binary(Operator::Equal, subject.into(), value.into()));
            if !steps.is_empty() {
                // The arms follow each other, so that a long `switch` is not deeply nested.
                steps.push(Code::Break);
                arms.push(Code::branch(any_of(&conditions), Code::Sequence(steps), Code::Null));
                conditions.clear();
            }
        }
        arms.push(fallback);
        let subject = &switch.discriminant;
        let subject = self.state(subject).unwrap_or_else(|| self.expression(subject));
        let item = Some(Pattern::Name(SUBJECT.into()));
        repeat(None, item, Code::List(vec![subject]), Code::Sequence(arms))
    }

    fn loop_variable(&self, variable: &ForStatementLeft<'_>) -> Option<Pattern> {
        match variable {
            ForStatementLeft::VariableDeclaration(variables) => {
                variables.declarations.first().map(|variable| self.pattern(&variable.id))
            }
            _ => variable.as_assignment_target().map(|target| self.assigned_pattern(target)),
        }
    }

    fn while_loop(&self, condition: &Expression<'_>, body: &Statement<'_>) -> Code {
        repeat(None, None, Code::Other(vec![self.expression(condition)]), self.statement(body))
    }

    /// `for (i = 0; i < items.length; i++)` goes over the items. Any other loop runs once, with its
    /// counter unknown.
    fn counting_loop(&self, each: &ast::ForStatement<'_>) -> Code {
        let body = self.statement(&each.body);
        if let Some(start) = &each.init
            && self.source(start.span()).replace(' ', "").contains("=0")
            && let Some(Expression::BinaryExpression(condition)) = &each.test
            && condition.operator == BinaryOperator::LessThan
            && let Expression::StaticMemberExpression(length) = &condition.right
            && length.property.name == "length"
        {
            let counter = Pattern::Name(self.source(condition.left.span()).into());
            let items = self.doubted(self.expression(&length.object));
            return repeat(Some(counter), None, items, body);
        }
        let start = match &each.init {
            Some(ForStatementInit::VariableDeclaration(variables)) => {
                Code::Sequence(self.variables(variables).collect())
            }
            start => self.optional(start.as_ref().and_then(ForStatementInit::as_expression)),
        };
        let round = Code::Sequence(vec![self.optional(each.update.as_ref()), body]);
        let over = Code::Other(vec![self.optional(each.test.as_ref())]);
        Code::Block(vec![start, repeat(None, None, over, round)])
    }
}

/// A balanced tree of `||`, whose depth stays small however many cases share an arm.
fn any_of(conditions: &[Code]) -> Code {
    match conditions {
        [] => Code::Bool(false),
        [only] => only.clone(),
        _ => {
            let (left, right) = conditions.split_at(conditions.len() / 2);
            Code::Binary(Operator::Or, any_of(left).into(), any_of(right).into())
        }
    }
}

fn repeat(key: Option<Pattern>, item: Option<Pattern>, over: Code, body: Code) -> Code {
    Code::Loop(Box::new(Loop { key, item, over, body, shares_scope: false }))
}
