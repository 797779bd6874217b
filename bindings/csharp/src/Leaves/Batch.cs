namespace Btlang;

/// <summary>A leaf that answers for many agents at once. Each span has one item for each.</summary>
public delegate void Batch<TContext, R>(ReadOnlySpan<TContext> contexts, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, B, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, ReadOnlySpan<B> b, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, B, C, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, B, C, D, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, B, C, D, E, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, Span<R> results);

/// <inheritdoc cref="Batch{TContext, R}"/>
public delegate void Batch<TContext, A, B, C, D, E, F, R>(ReadOnlySpan<TContext> contexts, ReadOnlySpan<A> a, ReadOnlySpan<B> b, ReadOnlySpan<C> c, ReadOnlySpan<D> d, ReadOnlySpan<E> e, ReadOnlySpan<F> f, Span<R> results);
