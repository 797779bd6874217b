// Registering leaves that answer for many agents at once: one overload for each number of parameters.

namespace Btlang;

public sealed partial class Host<TContext>
{
    /// <summary>Registers an <c>input</c> that takes a span for each parameter, and fills the last with its results.</summary>
    public Leaf BatchInput<R>(string heading, Batch<TContext, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [], (ref Arguments it) => { input(it.Contexts<TContext>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, R>(string heading, Batch<TContext, A, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, B, R>(string heading, Batch<TContext, A, B, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>(), P<B>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, B, C, R>(string heading, Batch<TContext, A, B, C, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, B, C, D, R>(string heading, Batch<TContext, A, B, C, D, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, B, C, D, E, R>(string heading, Batch<TContext, A, B, C, D, E, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.NextColumn<E>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <inheritdoc cref="BatchInput{R}(string, Batch{TContext, R})"/>
    public Leaf BatchInput<A, B, C, D, E, F, R>(string heading, Batch<TContext, A, B, C, D, E, F, R> input) =>
        AddInput<R>(heading, Role.BatchInput, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], (ref Arguments it) => { input(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.NextColumn<E>(), it.NextColumn<F>(), it.Blank<R>(out var all)); return it.AllResults(all); });

    /// <summary>Registers an <c>action</c> that does the same, with a <see cref="Status"/> or a <c>bool</c> for each. They begin as failure.</summary>
    public ActionLeaf<TContext> BatchAction<R>(string heading, Batch<TContext, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [], (ref Arguments it) => { action(it.Contexts<TContext>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, R>(string heading, Batch<TContext, A, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, B, R>(string heading, Batch<TContext, A, B, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>(), P<B>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, B, C, R>(string heading, Batch<TContext, A, B, C, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, B, C, D, R>(string heading, Batch<TContext, A, B, C, D, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, B, C, D, E, R>(string heading, Batch<TContext, A, B, C, D, E, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.NextColumn<E>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });

    /// <inheritdoc cref="BatchAction{R}(string, Batch{TContext, R})"/>
    public ActionLeaf<TContext> BatchAction<A, B, C, D, E, F, R>(string heading, Batch<TContext, A, B, C, D, E, F, R> action) =>
        AddAnswering<R>(heading, Role.BatchAction, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], (ref Arguments it) => { action(it.Contexts<TContext>(), it.NextColumn<A>(), it.NextColumn<B>(), it.NextColumn<C>(), it.NextColumn<D>(), it.NextColumn<E>(), it.NextColumn<F>(), it.Blank<R>(out var all)); return it.AllAnswers(all); });
}
