using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;

namespace Groundwork.Native
{
    /// <summary>Something that a generator's check found.</summary>
    public sealed class Problem
    {
        /// <summary>A warning with no place.</summary>
        internal Problem(string code, string message) => (Code, Message, IsWarning) = (code, message, true);

        private unsafe Problem(GwProblem native, GwProblemInfo info)
        {
            Code = OwnedHandle.Text(native.Code);
            Message = OwnedHandle.Text(native.Message);
            IsWarning = info.IsWarning != 0;
            Place = double.IsNaN(info.Place.X) ? null : info.Place;
        }

        /// <summary>Names the rule, and stays the same between releases.</summary>
        public string Code { get; }

        /// <summary>What is wrong and where, in the core's space.</summary>
        public string Message { get; }

        /// <summary>Whether the result is sound all the same, since the cause is in what you supplied.</summary>
        public bool IsWarning { get; }

        /// <summary>Where to look, in the recipe's coordinates, or null for a problem of the whole.</summary>
        public GwPoint? Place { get; }

        /// <summary>All of it on one line.</summary>
        public override string ToString() => $"{Code}: {Message}";

        internal static Problem[] ListOf(ulong owner, OwnedHandle.Lister<GwProblem> problems, OwnedHandle.Lister<GwProblemInfo> infos) =>
            OwnedHandle.ListOf(owner, problems).Zip(OwnedHandle.ListOf(owner, infos), (each, info) => new Problem(each, info)).ToArray();
    }

    /// <summary>What a generator made of a recipe. The caller owns what the methods return, which may outlive it.</summary>
    internal interface IGenerated : IDisposable
    {
        Model GetModel();

        /// <summary>Null for a bundle or a scan.</summary>
        Heightfield GetTerrain();

        IReadOnlyList<Problem> GetProblems();
    }

    /// <summary>What a generator has built and checked. It never changes, and any thread may use it.</summary>
    public unsafe class Level : IGenerated
    {
        private protected readonly OwnedHandle handle;

        internal Level(ulong id) => handle = new OwnedHandle(id, Api.gw_level_destroy);

        /// <summary>Its meshes, instances and markers. The caller owns the result.</summary>
        public Model GetModel() => new(handle.Get<ulong>(Api.gw_level_model));

        /// <summary>The land under it, after every cut, or null for a scan. The caller owns the result.</summary>
        public Heightfield GetTerrain() => handle.Get<ulong>(Api.gw_level_terrain) is var id and not 0 ? new Heightfield(id) : null;

        /// <summary>What the check found.</summary>
        public IReadOnlyList<Problem> GetProblems()
        {
            using OwnedHandle.Lease keepsTheText = handle.Borrow();
            return Problem.ListOf(keepsTheText.Id, Api.gw_level_problems, Api.gw_level_problem_infos);
        }

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose()
        {
            handle.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Builds a recipe with the core's generator of that name, and returns the handle.</summary>
        internal static ulong Generate(string generator, string recipe, string folder, Action<double> progress, CancellationToken cancel)
        {
            Status.CheckVersion();
            byte[] json = Encoding.UTF8.GetBytes(recipe);
            using var text = new Utf8Strings(new[] { generator, folder });
            return LongWork.Run((report, user, made) =>
            {
                fixed (byte* from = json)
                {
                    return Api.gw_level_build(text.Items[0], from, (nuint)json.Length, text.Items[1], report, user, made);
                }
            }, progress, cancel);
        }
    }
}
