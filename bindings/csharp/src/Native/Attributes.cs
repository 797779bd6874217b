// Mono and Unity know these by their names.

namespace Btlang.Native;

/// <summary>Has the way in from native code compiled ahead of time.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type signature) : Attribute
{
    public Type Signature { get; } = signature;
}

/// <summary>Keeps what only the runtime calls from being stripped.</summary>
[AttributeUsage(AttributeTargets.Constructor)]
internal sealed class PreserveAttribute : Attribute;
