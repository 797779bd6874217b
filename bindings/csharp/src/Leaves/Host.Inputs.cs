// Registering inputs, lists and events: one overload for each number of parameters.

namespace Btlang;

public sealed partial class Host<TContext>
{
    /// <summary>Registers an <c>input</c>. Null is no value, or <c>none</c>. It changes nothing, and may be called any number of times in a tick.</summary>
    public Leaf Input<R>(string heading, Func<TContext, R> input) =>
        AddInput<R>(heading, Role.Input, [], (ref Arguments it) => it.Result(input(it.Context<TContext>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, R>(string heading, Func<TContext, A, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, B, R>(string heading, Func<TContext, A, B, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>(), P<B>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>(), it.Next<B>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, B, C, R>(string heading, Func<TContext, A, B, C, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, B, C, D, R>(string heading, Func<TContext, A, B, C, D, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, B, C, D, E, R>(string heading, Func<TContext, A, B, C, D, E, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>())));

    /// <inheritdoc cref="Input{R}(string, Func{TContext, R})"/>
    public Leaf Input<A, B, C, D, E, F, R>(string heading, Func<TContext, A, B, C, D, E, F, R> input) =>
        AddInput<R>(heading, Role.Input, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], (ref Arguments it) => it.Result(input(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>(), it.Next<E>(), it.Next<F>())));

    /// <summary>Registers an <c>input</c> that is a <c>list</c>. It is called for each element that a tree reads, so keep the list at hand.</summary>
    public Leaf List<R>(string heading, Func<TContext, IReadOnlyList<R>?> list) =>
        AddInput<R>(heading, Role.List, [], (ref Arguments it) => it.Element(list(it.Context<TContext>())));

    /// <inheritdoc cref="List{R}(string, Func{TContext, IReadOnlyList{R}})"/>
    public Leaf List<A, R>(string heading, Func<TContext, A, IReadOnlyList<R>?> list) =>
        AddInput<R>(heading, Role.List, [P<A>()], (ref Arguments it) => it.Element(list(it.Context<TContext>(), it.Next<A>())));

    /// <inheritdoc cref="List{R}(string, Func{TContext, IReadOnlyList{R}})"/>
    public Leaf List<A, B, R>(string heading, Func<TContext, A, B, IReadOnlyList<R>?> list) =>
        AddInput<R>(heading, Role.List, [P<A>(), P<B>()], (ref Arguments it) => it.Element(list(it.Context<TContext>(), it.Next<A>(), it.Next<B>())));

    /// <inheritdoc cref="List{R}(string, Func{TContext, IReadOnlyList{R}})"/>
    public Leaf List<A, B, C, R>(string heading, Func<TContext, A, B, C, IReadOnlyList<R>?> list) =>
        AddInput<R>(heading, Role.List, [P<A>(), P<B>(), P<C>()], (ref Arguments it) => it.Element(list(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>())));

    /// <inheritdoc cref="List{R}(string, Func{TContext, IReadOnlyList{R}})"/>
    public Leaf List<A, B, C, D, R>(string heading, Func<TContext, A, B, C, D, IReadOnlyList<R>?> list) =>
        AddInput<R>(heading, Role.List, [P<A>(), P<B>(), P<C>(), P<D>()], (ref Arguments it) => it.Element(list(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>())));

    /// <summary>Registers an <c>event</c>, as in <c>heard(at) keep 4 for 3s</c>, to have it declared and checked.</summary>
    public Leaf Event(string heading) => Add(new Leaf(heading, Role.Event, [], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>()], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A, B>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>(), P<B>()], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A, B, C>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>(), P<B>(), P<C>()], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A, B, C, D>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>(), P<B>(), P<C>(), P<D>()], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A, B, C, D, E>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>()], null));

    /// <inheritdoc cref="Event(string)"/>
    public Leaf Event<A, B, C, D, E, F>(string heading) => Add(new Leaf(heading, Role.Event, [P<A>(), P<B>(), P<C>(), P<D>(), P<E>(), P<F>()], null));
}
