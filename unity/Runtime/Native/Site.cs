using System;
using System.Collections.Generic;
using System.Text;
using System.Threading;

namespace Groundwork.Native
{
    /// <summary>Something that a generator's check found.</summary>
    public sealed class Problem
    {
        internal Problem(string code, string message) => (Code, Message) = (code, message);

        internal unsafe Problem(GwProblem native) => (Code, Message) = (OwnedHandle.Text(native.Code), OwnedHandle.Text(native.Message));

        /// <summary>Names the rule, and stays the same between releases.</summary>
        public string Code { get; }

        /// <summary>What is wrong and where, in the core's space.</summary>
        public string Message { get; }

        /// <summary>All of it on one line.</summary>
        public override string ToString() => $"{Code}: {Message}";

        internal static Problem[] ListOf(OwnedHandle owner, OwnedHandle.Lister<GwProblem> list)
        {
            using OwnedHandle.Lease keepsTheText = owner.Borrow();
            return Array.ConvertAll(owner.List(list), each => new Problem(each));
        }
    }

    /// <summary>What a generator made of a recipe. The caller owns what the methods return, which may outlive it.</summary>
    internal interface IGenerated : IDisposable
    {
        Model GetModel();

        /// <summary>Null for a bundle.</summary>
        Heightfield GetTerrain();

        IReadOnlyList<Problem> GetProblems();
    }

    /// <summary>A greybox site that has been built and checked. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Site : IGenerated
    {
        private readonly OwnedHandle handle;

        private Site(ulong id) => handle = new OwnedHandle(id, Api.gw_site_destroy);

        /// <summary>
        /// Builds a JSON recipe, whose relative paths start at <paramref name="folder"/>, and returns
        /// when it is done. <paramref name="progress"/> runs on a working thread.
        /// </summary>
        public static Site Build(string recipe, string folder = "", Action<double> progress = null, CancellationToken cancel = default)
        {
            Status.CheckVersion();
            byte[] json = Encoding.UTF8.GetBytes(recipe);
            using var path = new Utf8Strings(new[] { folder });
            return new Site(LongWork.Run((report, user, made) =>
            {
                fixed (byte* from = json)
                {
                    return Api.gw_site_build(from, (nuint)json.Length, path.Items[0], report, user, made);
                }
            }, progress, cancel));
        }

        /// <summary>Its meshes, instances and markers. The caller owns the result.</summary>
        public Model GetModel() => new(handle.Get<ulong>(Api.gw_site_model));

        /// <summary>The land under it. The caller owns the result.</summary>
        public Heightfield GetTerrain() => new(handle.Get<ulong>(Api.gw_site_terrain));

        /// <summary>What the check found.</summary>
        public IReadOnlyList<Problem> GetProblems() => Problem.ListOf(handle, Api.gw_site_problems);

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose() => handle.Dispose();
    }
}
