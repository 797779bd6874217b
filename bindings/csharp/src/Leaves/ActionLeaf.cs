using Btlang.Native;

namespace Btlang;

/// <summary>An action that has just been registered, to which more can be added.</summary>
public sealed class ActionLeaf<TContext> : Leaf where TContext : class
{
    private bool hasOwnHook;

    internal ActionLeaf(string heading, Role role, Parameter[] parameters, Invoke invoke) : base(heading, role, parameters, invoke) { }

    /// <inheritdoc cref="Leaf.Doc"/>
    public new ActionLeaf<TContext> Doc(string text) => (ActionLeaf<TContext>)base.Doc(text);

    /// <summary>
    /// Sets what is called when the action has answered running, and will not be resumed.
    /// After the context it may take the action's <see cref="Run{T}"/>, and all of its <see cref="Out{T}"/>s in their order.
    /// </summary>
    public ActionLeaf<TContext> OnHalt(Action<TContext> hook) =>
        SetHook([], (ref Arguments it) => { hook(it.Context<TContext>()); return default; });

    /// <inheritdoc cref="OnHalt(Action{TContext})"/>
    public ActionLeaf<TContext> OnHalt<A>(Action<TContext, A> hook) =>
        SetHook([Parameter.Of<A>()], (ref Arguments it) => { hook(it.Context<TContext>(), it.Next<A>()); return default; });

    /// <inheritdoc cref="OnHalt(Action{TContext})"/>
    public ActionLeaf<TContext> OnHalt<A, B>(Action<TContext, A, B> hook) =>
        SetHook([Parameter.Of<A>(), Parameter.Of<B>()], (ref Arguments it) => { hook(it.Context<TContext>(), it.Next<A>(), it.Next<B>()); return default; });

    /// <inheritdoc cref="OnHalt(Action{TContext})"/>
    public ActionLeaf<TContext> OnHalt<A, B, C>(Action<TContext, A, B, C> hook) =>
        SetHook([Parameter.Of<A>(), Parameter.Of<B>(), Parameter.Of<C>()], (ref Arguments it) => { hook(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>()); return default; });

    /// <inheritdoc cref="OnHalt(Action{TContext})"/>
    public ActionLeaf<TContext> OnHalt<A, B, C, D>(Action<TContext, A, B, C, D> hook) =>
        SetHook([Parameter.Of<A>(), Parameter.Of<B>(), Parameter.Of<C>(), Parameter.Of<D>()], (ref Arguments it) => { hook(it.Context<TContext>(), it.Next<A>(), it.Next<B>(), it.Next<C>(), it.Next<D>()); return default; });

    internal ActionLeaf<TContext> AsIterator()
    {
        if (Parameters.Any(it => it.Passing is null or Passing.Out)) throw Refusal("an iterator outlasts its call, so it takes no `Run` and no `Out`");
        (State, Hook) = (Parameter.Of<Run<Iterator>>(), (Iterator.Halting(null), []));
        return this;
    }

    private ActionLeaf<TContext> SetHook(Parameter[] taken, Invoke hook)
    {
        var outs = Enumerable.Range(0, Parameters.Length).Where(it => Parameters[it].Passing == Passing.Out).ToArray();
        var others = taken.Where(it => it.Passing != null || it.Declared != State?.Declared).Select(it => it.Declared).ToArray();
        if (others.Length > 0 && !others.SequenceEqual(outs.Select(it => Parameters[it].Declared)))
        {
            throw Refusal("a halt hook takes only the action's own `Run`, and all of its `Out`s in their order");
        }
        if (hasOwnHook) throw Refusal("it has a halt hook already");
        var next = 0;
        var places = Array.ConvertAll(taken, it => it.Passing == null ? 0 : Places[outs[next++]]);
        (Hook, hasOwnHook) = ((State?.Declared == typeof(Run<Iterator>) ? Iterator.Halting(hook) : hook, places), true);
        return this;
    }
}
