// Registering actions: one overload for each number of parameters.

namespace Btlang;

public sealed partial class Host<TContext>
{
    /// <summary>Registers an <c>action</c> that answers a <see cref="Status"/> or a <c>bool</c>, or is an iterator of <see cref="Status"/>.</summary>
    public ActionLeaf<TContext> Action<R>(string heading, Func<TContext, R> action) =>
        AddAction(heading, [], (ref Arguments it) => action(it.Context<TContext>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, R>(string heading, Func<TContext, A, R> action) =>
        AddAction(heading, [P<A>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, R>(string heading, Func<TContext, A, B, R> action) =>
        AddAction(heading, [P<A>(), P<B>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, R>(string heading, Func<TContext, A, B, C, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, R>(string heading, Func<TContext, A, B, C, D, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, R>(string heading, Func<TContext, A, B, C, D, E, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F, R>(string heading, Func<TContext, A, B, C, D, E, F, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F, G, R>(string heading, Func<TContext, A, B, C, D, E, F, G, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>(), P<G>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>(), it.Next<G>()));

    /// <inheritdoc cref="Action{R}(string, Func{TContext, R})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F, G, H, R>(string heading, Func<TContext, A, B, C, D, E, F, G, H, R> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>(), P<G>(), P<H>()], (ref Arguments it) => action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>(), it.Next<G>(), it.Next<H>()));

    /// <summary>Registers an <c>action</c> that succeeds at once.</summary>
    public ActionLeaf<TContext> Action(string heading, Action<TContext> action) =>
        AddAction(heading, [], (ref Arguments it) => { action(it.Context<TContext>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A>(string heading, Action<TContext, A> action) =>
        AddAction(heading, [P<A>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B>(string heading, Action<TContext, A, B> action) =>
        AddAction(heading, [P<A>(), P<B>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C>(string heading, Action<TContext, A, B, C> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C, D>(string heading, Action<TContext, A, B, C, D> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E>(string heading, Action<TContext, A, B, C, D, E> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F>(string heading, Action<TContext, A, B, C, D, E, F> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F, G>(string heading, Action<TContext, A, B, C, D, E, F, G> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>(), P<G>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>(), it.Next<G>()); return true; });

    /// <inheritdoc cref="Action(string, System.Action{TContext})"/>
    public ActionLeaf<TContext> Action<A, B, C, D, E, F, G, H>(string heading, Action<TContext, A, B, C, D, E, F, G, H> action) =>
        AddAction(heading, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>(), P<G>(), P<H>()], (ref Arguments it) => { action(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>(), it.Next<G>(), it.Next<H>()); return true; });
}
